package dev.microvm.sdk.javadoc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.error.MicrovmException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every type of a family to the behaviour that each of them writes out for itself. */
class ConventionsTest {
    static Stream<Class<?>> setsOfValues() {
        return Libraries.publicTypes().stream()
                .filter(type -> !constantsOf(type).isEmpty());
    }

    private static List<Field> constantsOf(Class<?> type) {
        return Stream.of(type.getFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) && field.getType() == type)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("setsOfValues")
    void aConstantEqualsWhatItsNameGivesAndNoOther(Class<?> type) throws ReflectiveOperationException {
        List<Object> constants = new ArrayList<>();
        for (Field field : constantsOf(type)) {
            Object constant = field.get(null);
            String name = (String) type.getMethod("value").invoke(constant);

            assertThat(type.getMethod("of", String.class).invoke(null, name))
                    .isEqualTo(constant)
                    .hasSameHashCodeAs(constant)
                    .hasToString(name);
            constants.add(constant);
        }
        assertThat(constants).doesNotHaveDuplicates();
    }

    static Stream<Constructor<?>> constructorsWithACause() {
        return Libraries.publicTypes().stream()
                .flatMap(type -> Stream.of(type.getConstructors()))
                .filter(constructor ->
                        List.of(constructor.getParameterTypes()).equals(List.of(String.class, Throwable.class)));
    }

    @ParameterizedTest
    @MethodSource("constructorsWithACause")
    void anExceptionKeepsItsCauseAndHasTheReasonOfItsName(Constructor<?> constructor)
            throws ReflectiveOperationException {
        Throwable cause = new IOException();

        MicrovmException exception = (MicrovmException) constructor.newInstance("message", cause);

        assertThat(exception).hasMessage("message");
        assertThat(exception.getCause()).isSameAs(cause);
        assertThat(exception.getClass().getName()).endsWith(exception.reason().value() + "Exception");
    }
}
