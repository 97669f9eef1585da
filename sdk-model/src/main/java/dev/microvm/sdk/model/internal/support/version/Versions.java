package dev.microvm.sdk.model.internal.support.version;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Checks that the SDK's jars are of one version, since they share internal classes. Later releases must keep this class where
 * it is. The model of 0.1.0 lacks it, so callers turn a {@link LinkageError} into {@link #MIXED}, which the compiler inlines.
 */
public final class Versions {
    public static final String MIXED = "The jars of the microVM SDK have different versions. Import"
            + " dev.microvm:microvm-sdk-bom in your dependency management, and give the SDK's artifacts no versions of their own";

    /** A class that each jar has had since the first release. */
    private static final Map<String, String> MARKER_CLASSES = Map.of(
            "model", "Resource",
            "client", "MicrovmClient",
            "flintlock", "FlintlockClient",
            "testing", "FakeEnvironment");

    private static final Map<String, String> FOUND = find();

    private Versions() {}

    public static void requireSame() {
        if (Set.copyOf(FOUND.values()).size() > 1) {
            throw new IllegalStateException(MIXED + ". Found " + FOUND);
        }
    }

    /** Returns the version of each SDK jar. Classes outside a jar have no version, and are assumed to match. */
    private static Map<String, String> find() {
        Map<String, String> versions = new TreeMap<>();
        MARKER_CLASSES.forEach((library, landmark) -> {
            try {
                String version = Class.forName(
                                "dev.microvm.sdk." + library + "." + landmark, false, Versions.class.getClassLoader())
                        .getPackage()
                        .getImplementationVersion();
                if (version != null) {
                    versions.put("microvm-sdk-" + library, version);
                }
            } catch (ClassNotFoundException e) {
                // The application does not use this library.
            }
        });
        return versions;
    }
}
