package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.resource.WriteOptions;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Looks at what every cluster needs of the API server: the CRDs, and the webhooks behind them. */
public final class ServerCauses {
    private static final String WEBHOOK_FAILURE = "failed calling webhook";
    private static final WriteOptions DRY_RUN =
            WriteOptions.builder().dryRun(true).build();

    /** A controller retries a failed write well within this time, so an older warning no longer applies. */
    private static final Duration FRESH = Duration.ofMinutes(5);

    private ServerCauses() {}

    /** Reports and returns the kinds that a cluster needs and the server lacks. */
    public static List<Kind> crds(Inquiry inquiry, Layout layout) {
        return crds(inquiry, layout, () -> true);
    }

    /** Reports and returns one cluster's missing kinds. It needs kubeadm's unless it has another control plane. */
    static List<Kind> crds(Inquiry inquiry, ClusterSite site) {
        return crds(
                inquiry,
                site.layout(),
                () -> inquiry.ifAllowed("Clusters in " + site.namespace(), () -> site.find(Kind.CLUSTER, site.name()))
                        .flatMap(ControlPlaneRef::ofOtherKind)
                        .isEmpty());
    }

    private static List<Kind> crds(Inquiry inquiry, Layout layout, BooleanSupplier needsKubeadm) {
        Map<String, List<String>> served = new HashMap<>();
        List<Kind> missing = new ArrayList<>(List.of(Kind.values()));
        missing.removeAll(List.of(Kind.SECRET, Kind.CONFIG_MAP, Kind.HEALTH_CHECK, Kind.RESOURCE_SET));
        missing.removeIf(kind -> served.computeIfAbsent(
                        kind.apiVersion(layout),
                        version -> inquiry.api().discovery().types(version).stream()
                                .map(ResourceType::kind)
                                .toList())
                .contains(kind.kind()));
        if (missing.stream().anyMatch(Kind::isKubeadm) && !needsKubeadm.getAsBoolean()) {
            missing.removeIf(Kind::isKubeadm);
        }
        inquiry.report(
                CauseCode.MISSING_CRD,
                "The management cluster lacks kinds that every microVM cluster needs.",
                missing.stream()
                        .map(kind -> Inquiry.certain("The server does not have " + kind.type(layout)))
                        .toList(),
                missing.stream().allMatch(kind -> kind.group().equals(Kind.MICROVM_CLUSTER.group()))
                        ? "Install the microVM provider, with provider().install or clusterctl."
                        : "Install Cluster API with its kubeadm providers, as clusterctl init does.");
        return missing;
    }

    /** Checks the webhooks with two dry-run creates, which is the only reliable way to see that they answer. */
    static void webhooks(Inquiry inquiry, ClusterSite site, ClusterFacts facts) {
        Tree hosts = Tree.EMPTY.withAt(
                List.of(Tree.of("endpoint", "probe.invalid:9090")), "placement", "staticPool", "hosts");
        Tree reference = Tree.of("infrastructureRef", Kind.MICROVM_CLUSTER.reference(site.layout(), site.name()));
        Optional<List<String>> probed = inquiry.ifAllowed(
                "webhooks, by a dry run of creating a Cluster and a MicrovmCluster",
                () -> Stream.of(probe(site, Kind.MICROVM_CLUSTER, hosts), probe(site, Kind.CLUSTER, reference))
                        .flatMap(Optional::stream)
                        .toList());
        List<Sign> signs = new ArrayList<>();
        probed.orElse(List.of()).forEach(refusal -> signs.add(Inquiry.certain(refusal)));
        if (!facts.snapshot().isRunning()) {
            facts.objects()
                    .forEach(object -> object.conditions().stream()
                            .map(condition -> condition.string("message"))
                            .filter(message -> message.contains(WEBHOOK_FAILURE))
                            .forEach(message -> signs.add(Inquiry.certain(object + ": " + message))));
        }
        if (!facts.snapshot().isRunning() && probed.isEmpty()) {
            Warnings.in(inquiry, site.namespace()).stream()
                    .filter(warning -> warning.message().contains(WEBHOOK_FAILURE))
                    .filter(warning -> inquiry.ageOf(warning.lastSeen()).compareTo(FRESH) < 0)
                    .forEach(warning -> signs.add(Inquiry.certain(warning.toString())));
        }
        inquiry.report(
                CauseCode.WEBHOOK_UNREACHABLE,
                "The API server cannot call a webhook, so it refuses writes, the controllers' own included.",
                signs,
                "Check that the Service in the message exists, and that the Pod behind it is ready.");
    }

    private static Optional<String> probe(ClusterSite site, Kind kind, Tree spec) {
        try {
            site.resources(kind)
                    .create(
                            Unstructured.of(kind.type(site.layout()), "diagnosis-probe")
                                    .with("spec", spec),
                            DRY_RUN);
            return Optional.empty();
        } catch (ForbiddenException e) {
            throw e;
        } catch (MicrovmException e) {
            int start = e.getMessage().indexOf(WEBHOOK_FAILURE);
            return start < 0
                    ? Optional.empty()
                    : Optional.of(
                            "Writing a " + kind.kind() + ": " + e.getMessage().substring(start));
        }
    }
}
