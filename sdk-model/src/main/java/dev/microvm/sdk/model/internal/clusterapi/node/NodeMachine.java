package dev.microvm.sdk.model.internal.clusterapi.node;

import dev.microvm.sdk.model.host.VmProvider;
import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.KubernetesVersion;
import dev.microvm.sdk.model.internal.clusterapi.view.ProviderField;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.support.net.Cidr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spec of a MicrovmMachine, or the one in a MicrovmMachineTemplate, seen as a future Node. */
public record NodeMachine(Field spec) {
    private static final Pattern TAG_VERSION = Pattern.compile(":v?(\\d++\\.\\d++(?:\\.\\d++)?)[^/:]*+$");
    private static final Pattern MODULES = Pattern.compile("(?:/usr)?/lib/modules/(\\d++\\.\\d++(?:\\.\\d++)?).*");

    /** A resource that is below the minimum of kubeadm's preflight check. */
    public record Shortfall(Field field, long minimum) {}

    /** Returns the spec inside an object of either kind. */
    public static NodeMachine of(Tree object) {
        return new NodeMachine(ProviderField.MACHINE_SPEC.in(object));
    }

    /** Returns the resources that are too small for a control-plane node, unless the spec ignores their check. */
    public List<Shortfall> controlPlaneShortfalls(KubeadmSpec kubeadm, KubeadmField.Step step) {
        List<Shortfall> demands = new ArrayList<>();
        if (!kubeadm.ignoresPreflight(step, "NumCPU")) {
            demands.add(new Shortfall(spec.child("vcpu"), 2));
        }
        if (!kubeadm.ignoresPreflight(step, "Mem")) {
            demands.add(new Shortfall(spec.child("memoryMb"), 1700));
        }
        demands.removeIf(demand -> demand.field().integerOr(demand.minimum()) >= demand.minimum());
        return demands;
    }

    /** Returns the first address if every interface has a static one, which leaves the guest without a gateway. */
    public Optional<Field> addressWithoutRoute() {
        List<Field> addresses = spec.child("networkInterfaces").items().stream()
                .map(nic -> nic.child("address"))
                .toList();
        return addresses.stream()
                        .allMatch(address -> Cidr.parse(address.string()).isPresent())
                ? addresses.stream().findFirst()
                : Optional.empty();
    }

    public List<String> interfaceNames() {
        return spec.child("networkInterfaces").items().stream()
                .map(nic -> nic.child("guestDeviceName").string())
                .toList();
    }

    public Optional<VmProvider> provider() {
        return Optional.of(spec.child("provider").string())
                .filter(name -> !name.isEmpty())
                .map(VmProvider::of);
    }

    public boolean hasIgnitionSource() {
        return spec.child("kernelCmdline").tree().keySet().stream().anyMatch(key -> key.contains("ignition."));
    }

    public Field rootImage() {
        return spec.at("rootVolume.image");
    }

    /** Returns the Kubernetes version in the root image's tag, as {@code v1.33} or {@code v1.33.4}, if it has one. */
    public Optional<String> imageVersion() {
        // Any other tag is the image's own version.
        return versionOf(rootImage())
                .filter(tag -> tag.matches("1\\.[1-9]\\d(\\..*)?"))
                .map(tag -> "v" + tag);
    }

    /** Returns the {@link #imageVersion()} if it is not the one asked for. */
    public Optional<String> imageVersionOtherThan(KubernetesVersion wanted) {
        return imageVersion().filter(version -> !agree(version, wanted.toString()));
    }

    public Optional<String> kernelVersion() {
        return versionOf(spec.at("kernel.image"));
    }

    /** Returns the mount points under {@code /lib/modules} that are named for another kernel. */
    public List<Field> misplacedModules() {
        return spec.child("volumes").items().stream()
                .map(volume -> volume.child("mountPoint"))
                .filter(mountPoint -> {
                    Matcher directory = MODULES.matcher(mountPoint.string());
                    return directory.matches()
                            && kernelVersion()
                                    .filter(kernel -> !agree(kernel, directory.group(1)))
                                    .isPresent();
                })
                .toList();
    }

    private static Optional<String> versionOf(Field image) {
        Matcher tag = TAG_VERSION.matcher(image.string().replaceFirst("@.*", ""));
        return tag.find() ? Optional.of(tag.group(1)) : Optional.empty();
    }

    /** Tells whether two versions are equal in all the components that both have. */
    private static boolean agree(String one, String other) {
        return (one + ".").startsWith(other + ".") || (other + ".").startsWith(one + ".");
    }
}
