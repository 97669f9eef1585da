package dev.microvm.sdk.flintlock.internal.transport;

import dev.microvm.sdk.model.error.Violation;
import java.util.List;
import java.util.function.Function;

/**
 * The verb and target of a call, for error messages and the call listener.
 *
 * @param target a uid, a namespace or a name, or an empty string
 * @param refusals finds what is wrong with the request in the text of an error
 */
public record Action(String verb, String target, Function<String, List<Violation>> refusals) {
    public static Action of(String verb, String target) {
        return new Action(verb, target, text -> List.of());
    }

    @Override
    public String toString() {
        String doing = switch (verb) {
            case "info" -> "get the server's info";
            case "exec" -> "run a command in";
            case "tunnel" -> "open a tunnel to";
            case "list", "stream" -> verb + (target.isEmpty() ? " microVMs" : " the microVMs of");
            default -> verb;
        };
        return target.isEmpty() ? doing : doing + " " + target;
    }
}
