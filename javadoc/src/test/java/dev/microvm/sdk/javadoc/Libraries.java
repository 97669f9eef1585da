package dev.microvm.sdk.javadoc;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** The compiled classes of the four libraries. */
final class Libraries {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final List<String> NAMES = List.of("model", "client", "flintlock", "testing");
    static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(NAMES.stream()
                    .map(name -> directory(name).resolve("target/classes"))
                    .toList());

    private Libraries() {}

    static Path directory(String library) {
        return ROOT.resolve("sdk-" + library);
    }

    /** Returns the types of one library that users may name, in order. */
    static List<Class<?>> publicTypes(String library) {
        return CLASSES.stream()
                .filter(type ->
                        type.getName().startsWith("dev.microvm.sdk." + library + ".") && !isInternal(type.getName()))
                .<Class<?>>map(JavaClass::reflect)
                .filter(Libraries::isPublic)
                .sorted(Comparator.comparing(Class::getName))
                .toList();
    }

    static List<Class<?>> publicTypes() {
        return NAMES.stream().flatMap(name -> publicTypes(name).stream()).toList();
    }

    static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
    }

    static boolean isInternal(String typeName) {
        return typeName.contains(".internal.");
    }
}
