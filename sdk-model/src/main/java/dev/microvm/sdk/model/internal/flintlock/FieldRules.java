package dev.microvm.sdk.model.internal.flintlock;

import static dev.microvm.sdk.model.internal.flintlock.DaemonText.fieldLine;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.HARMS_HOST;
import static dev.microvm.sdk.model.internal.flintlock.HostRule.Effect.REFUSED;

import dev.microvm.sdk.model.host.CpuConfig;
import dev.microvm.sdk.model.host.KernelSpec;
import dev.microvm.sdk.model.host.MicrovmSpec;
import java.util.List;
import java.util.regex.Pattern;

/** The daemon's field rules for the kernel, the RAM disk, the processors and the memory. */
public final class FieldRules {
    static final int MAX_VCPUS = 64;

    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    public static final HostRule EMPTY_KERNEL =
            HostRule.of("kernel-empty", HARMS_HOST, "A microVM has a kernel.", (spec, found) -> {
                if (isEmpty(spec.kernel())) {
                    found.add(
                            "kernel", "needs an image and a filename: an empty kernel crashes the host at every start");
                }
            });

    static final List<HostRule> BOOT = List.of(
            EMPTY_KERNEL,
            HostRule.of(
                    "kernel-image",
                    REFUSED,
                    "The kernel's image is a reference that containerd can parse.",
                    FieldRules::kernelImage),
            HostRule.of("kernel-filename", REFUSED, "The kernel has a filename.", (spec, found) -> {
                if (!isEmpty(spec.kernel()) && spec.kernel().filename().isEmpty()) {
                    found.add(
                            "kernel.filename",
                            "is required; give the kernel's path in its image, such as boot/vmlinux",
                            fieldLine("Kernel.Filename", "required"));
                }
            }),
            HostRule.of(
                            "kernel-path",
                            REFUSED,
                            "The kernel's filename stays inside its image.",
                            (spec, found) ->
                                    insideImage(spec.kernel().filename(), "kernel.filename", "Kernel.Filename", found))
                    .onRecentHosts(),
            HostRule.of(
                    "initrd-image",
                    REFUSED,
                    "The initrd's image is a reference that containerd can parse.",
                    (spec, found) -> spec.initrd()
                            .ifPresent(initrd -> parses(initrd.image(), "initrd.image", "Initrd.Image", found))),
            // Older hosts accept this and then cannot boot, so it needs no caveat.
            HostRule.of("initrd-filename", REFUSED, "An initrd has a filename.", (spec, found) -> {
                        if (spec.initrd()
                                .filter(initrd -> initrd.filename().isEmpty())
                                .isPresent()) {
                            found.add(
                                    "initrd.filename",
                                    "is required; hosts have no default",
                                    fieldLine("Initrd.Filename", "required"));
                        }
                    })
                    .onRecentHosts(),
            HostRule.of(
                            "initrd-path",
                            REFUSED,
                            "The initrd's filename stays inside its image.",
                            (spec, found) -> spec.initrd()
                                    .ifPresent(initrd -> insideImage(
                                            initrd.filename(), "initrd.filename", "Initrd.Filename", found)))
                    .onRecentHosts(),
            HostRule.of(
                    "vcpu-range",
                    REFUSED,
                    "A microVM has 1 to 64 vCPUs.",
                    (spec, found) -> between(spec.vcpu(), 1, MAX_VCPUS, "vcpu", "VCPU", found)),
            HostRule.of(
                    "memory-range",
                    REFUSED,
                    "A microVM has 1024 to 32768 MB of memory.",
                    (spec, found) -> between(spec.memoryMb(), 1024, 32_768, "memoryMb", "MemoryInMb", found)),
            HostRule.of(
                            "cpu-config",
                            REFUSED,
                            "CPU features are not empty or negated, and KVM capabilities are numbers.",
                            (spec, found) -> spec.cpuConfig().ifPresent(cpu -> cpuConfig(cpu, found)))
                    .onRecentHosts()
                    .provided(HostRule.RECENT));

    private FieldRules() {}

    /** The daemon skips both kernel rules when every field has its zero value. */
    private static boolean isEmpty(KernelSpec kernel) {
        return kernel.image().isEmpty()
                && kernel.filename().isEmpty()
                && kernel.cmdline().isEmpty()
                && !kernel.addNetworkConfig();
    }

    private static void kernelImage(MicrovmSpec spec, HostRule.Breaches found) {
        if (!ImageReference.clean(spec.kernel().image()).isEmpty()) {
            parses(spec.kernel().image(), "kernel.image", "Kernel.Image", found);
        } else if (!isEmpty(spec.kernel())) {
            found.add("kernel.image", "is required", fieldLine("Kernel.Image", "required"));
        }
    }

    private static void parses(String image, String field, String key, HostRule.Breaches found) {
        if (ImageReference.parse(image).isEmpty()) {
            found.add(field, ImageReference.malformed(image), fieldLine(key, "imageURI"));
        }
    }

    /**
     * Checks that a path stays inside the image. An old host appends the path to the image's folder, so a leading slash
     * works there, but a path that escapes the image does not.
     */
    private static void insideImage(String path, String field, String key, HostRule.Breaches found) {
        boolean escapes = path.indexOf('\0') >= 0;
        int depth = 0;
        for (String segment : path.split("/", -1)) {
            depth += switch (segment) {
                case ".." -> -1;
                case "", "." -> 0;
                default -> 1;
            };
            escapes |= depth < 0;
        }
        if (escapes || path.startsWith("/")) {
            found.add(
                    field,
                    "must be a relative path that stays inside the image",
                    fieldLine(key, "imageFilePath"),
                    escapes ? "" : HostRule.RECENT);
        }
    }

    /** Checks a range. Zero passes, because the daemon first replaces it with its default. */
    private static void between(int value, int least, int most, String field, String key, HostRule.Breaches found) {
        if (value > most) {
            found.add(field, value + " is above flintlock's maximum of " + most, fieldLine(key, "lte"));
        } else if (value != 0 && value < least) {
            found.add(field, value + " is below flintlock's minimum of " + least, fieldLine(key, "gte"));
        }
    }

    private static void cpuConfig(CpuConfig cpu, HostRule.Breaches found) {
        for (int i = 0; i < cpu.featuresToEnable().size(); i++) {
            String feature = cpu.featuresToEnable().get(i);
            if (feature.isEmpty() || feature.contains("!")) {
                found.add(
                        "cpuConfig.featuresToEnable[" + i + "]",
                        "must not be empty or contain '!'",
                        fieldLine("CPUConfig.FeaturesToEnable[" + i + "]", feature.isEmpty() ? "min" : "excludesall"));
            }
        }
        for (int i = 0; i < cpu.kvmCapabilitiesToDisable().size(); i++) {
            if (!DIGITS.matcher(cpu.kvmCapabilitiesToDisable().get(i)).matches()) {
                found.add(
                        "cpuConfig.kvmCapabilitiesToDisable[" + i + "]",
                        "must be the capability's number",
                        fieldLine("CPUConfig.KVMCapabilitiesToDisable[" + i + "]", "kvmCapability"));
            }
        }
    }
}
