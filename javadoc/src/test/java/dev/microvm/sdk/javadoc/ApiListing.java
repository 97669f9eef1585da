package dev.microvm.sdk.javadoc;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes what users can call on a type, one member a line, with every name in full. */
final class ApiListing {
    private static final Set<String> OF_EVERY_OBJECT = Set.of("equals", "hashCode", "toString");

    private ApiListing() {}

    static List<String> lines(Class<?> type) {
        Set<String> members = new TreeSet<>();
        Stream.of(type.getConstructors()).map(ApiListing::constructor).forEach(members::add);
        // What a package-private superclass declares is part of this type, as far as users can tell.
        for (Class<?> part = type;
                part == type || (part != null && !Libraries.isPublic(part));
                part = part.getSuperclass()) {
            Stream.of(part.getDeclaredFields())
                    .filter(field -> isVisible(field.getModifiers()))
                    .map(ApiListing::field)
                    .forEach(members::add);
            Stream.of(part.getDeclaredMethods())
                    .filter(method -> isVisible(method.getModifiers())
                            && !method.isSynthetic()
                            && !OF_EVERY_OBJECT.contains(method.getName()))
                    .map(ApiListing::method)
                    .forEach(members::add);
        }
        return Stream.concat(Stream.of(header(type)), members.stream().map(member -> "  " + member))
                .toList();
    }

    private static String header(Class<?> type) {
        List<Type> supertypes = new ArrayList<>(List.of(type.getGenericInterfaces()));
        Class<?> parent = type.getSuperclass();
        for (; parent != null && !Libraries.isPublic(parent); parent = parent.getSuperclass()) {
            supertypes.addAll(List.of(parent.getGenericInterfaces()));
        }
        if (parent != null && parent != Object.class) {
            supertypes.add(0, parent);
        }
        String sort =
                type.isInterface() ? "interface " : Modifier.isFinal(type.getModifiers()) ? "final class " : "class ";
        return sort
                + type.getName()
                + variables(type.getTypeParameters())
                + (supertypes.isEmpty() ? "" : " is " + names(supertypes.stream()));
    }

    private static String constructor(Constructor<?> constructor) {
        return "new" + parameters(constructor);
    }

    private static String field(Field field) {
        return staticMark(field.getModifiers()) + field.getName() + ": "
                + field.getGenericType().getTypeName();
    }

    private static String method(Method method) {
        return staticMark(method.getModifiers()) + method.getName() + variables(method.getTypeParameters())
                + parameters(method) + ": "
                + method.getGenericReturnType().getTypeName()
                + (method.getDefaultValue() == null ? "" : " = " + method.getDefaultValue());
    }

    private static String parameters(Executable executable) {
        String thrown = names(Stream.of(executable.getGenericExceptionTypes()));
        return "(" + names(Stream.of(executable.getGenericParameterTypes())) + ")"
                + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(variable -> variable.getName() + " extends " + names(Stream.of(variable.getBounds())))
                        .collect(Collectors.joining(", ", "<", ">"));
    }

    private static String names(Stream<Type> types) {
        return types.map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private static String staticMark(int modifiers) {
        return Modifier.isStatic(modifiers) ? "static " : "";
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
