package dev.microvm.sdk.client.internal.lifecycle.plan;

import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.microvm.sdk.model.error.ConflictException;
import dev.microvm.sdk.model.error.InvalidException;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A table of the planner's rules. A subclass gives the {@code rows()}, and each runs on both versions of Cluster API.
 */
abstract class Table {
    /**
     * Returns a row.
     *
     * @param question builds a state, plans in it, and returns a part of the plan
     * @param expected each line or a pattern for it. A refusal reads as its rule's code or its exception's name
     */
    static Arguments row(String name, Function<Lab, List<String>> question, String... expected) {
        return arguments(named(name, question), List.of(expected));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void holds(Function<Lab, List<String>> question, List<String> expected) {
        for (Layout layout : Layout.values()) {
            List<String> answer = answer(question, layout);
            assertLinesMatch(expected, answer, () -> "on " + layout + " it was " + answer);
        }
    }

    private static List<String> answer(Function<Lab, List<String>> question, Layout layout) {
        try {
            return question.apply(new Lab(layout));
        } catch (InvalidException e) {
            return e.violations().stream()
                    .map(violation -> "refused: " + violation.code() + " at " + violation.field())
                    .toList();
        } catch (ConflictException | NotFoundException e) {
            return List.of(e.getClass().getSimpleName() + ": " + e.getMessage());
        }
    }
}
