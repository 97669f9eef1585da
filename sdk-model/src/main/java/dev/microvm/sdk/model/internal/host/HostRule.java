package dev.microvm.sdk.model.internal.host;

import dev.microvm.sdk.model.host.MicrovmSpec;
import dev.microvm.sdk.model.host.VmProvider;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a spec goes wrong on a host.
 *
 * @param id a stable name
 * @param summary what the rule demands, in one line
 * @param provider the only provider on which the rule holds, or null for all
 * @param recentOnly whether hosts up to v0.11.0 lack the rule
 * @param caveat what must be true of the host for the spec to go wrong, or an empty string
 */
public record HostRule(
        String id,
        Effect effect,
        String summary,
        @Nullable VmProvider provider,
        boolean recentOnly,
        String caveat,
        Check check) {

    static final String RECENT = "the host is newer than v0.11.0";

    /** What comes of breaking a rule. */
    public enum Effect {
        /** The request crashes the daemon or spoils its store. */
        HARMS_HOST,
        /** Create answers with an error. */
        REFUSED,
        /** Create succeeds; the microVM stays pending for about 18 minutes and then fails. */
        FAILS,
        /** The host reports the microVM as created, but the guest does not work as meant. */
        BROKEN_GUEST
    }

    /** Looks for breaches of one rule. */
    interface Check {
        void run(MicrovmSpec spec, Breaches found);
    }

    /** Takes the breaches that a check finds. */
    interface Breaches {
        void add(String field, String message, String daemonText);

        default void add(String field, String message) {
            add(field, message, "");
        }
    }

    static HostRule of(String id, Effect effect, String summary, Check check) {
        return new HostRule(id, effect, summary, null, false, "", check);
    }

    HostRule on(VmProvider only) {
        return new HostRule(id, effect, summary, only, recentOnly, caveat, check);
    }

    HostRule onRecentHosts() {
        return new HostRule(id, effect, summary, provider, true, caveat, check);
    }

    HostRule provided(String condition) {
        return new HostRule(id, effect, summary, provider, recentOnly, condition, check);
    }
}
