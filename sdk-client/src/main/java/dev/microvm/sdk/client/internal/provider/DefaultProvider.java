package dev.microvm.sdk.client.internal.provider;

import dev.microvm.sdk.client.internal.diagnosis.Inquiry;
import dev.microvm.sdk.client.internal.diagnosis.ProviderCauses;
import dev.microvm.sdk.client.internal.diagnosis.ServerCauses;
import dev.microvm.sdk.client.internal.lifecycle.state.InstalledSchemas;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.client.provider.InstallOptions;
import dev.microvm.sdk.client.provider.Provider;
import dev.microvm.sdk.client.provider.ProviderStatus;
import dev.microvm.sdk.client.resource.WaitCondition;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.error.WaitTimeoutException;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.manifest.Template;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The provider as one client sees it. */
public record DefaultProvider(Api api) implements Provider {
    @Override
    public ProviderStatus status() {
        Inquiry inquiry = new Inquiry(api, Instant.now());
        List<String> served = api.discovery().versions(Kind.CLUSTER.group());
        List<ClusterApiVersion> versions = ClusterApiVersion.known().stream()
                .filter(version -> served.contains(version.value()))
                .toList();
        Layout layout = Layout.served(api.discovery()::versions).orElse(Layout.V1BETA1);
        boolean installed = ServerCauses.crds(inquiry, layout).stream()
                .noneMatch(kind -> kind.group().equals(Kind.MICROVM_CLUSTER.group()));
        Optional<CapiObject> deployment = ProviderCauses.findDeployment(inquiry);
        if (installed && deployment.isEmpty() && inquiry.finish().notChecked().isEmpty()) {
            ProviderCauses.reportAbsent(inquiry);
        }
        Optional<String> image = deployment.flatMap(DefaultProvider::image);
        return ProviderStatus.builder()
                .installed(installed)
                .running(deployment
                        .filter(found -> ProviderCauses.check(inquiry, found))
                        .isPresent())
                .release(image.flatMap(DefaultProvider::releaseOfImage)
                        .or(() -> installed ? releaseOfCrds(inquiry) : Optional.empty()))
                .namespace(deployment.map(CapiObject::namespace))
                .image(image)
                .clusterApiVersions(versions)
                .diagnosis(inquiry.finish())
                .build();
    }

    @Override
    public ProviderStatus install(Template components) {
        return install(components, InstallOptions.empty());
    }

    @Override
    public ProviderStatus install(Template components, InstallOptions options) {
        new Installation(api).run(components.render(options.variables()).resources(), options.timeout());
        return status();
    }

    @Override
    public ProviderStatus awaitHealthy(Duration timeout) {
        CapiObject deployment = ProviderCauses.findDeployment(new Inquiry(api, Instant.now()))
                .orElseThrow(() ->
                        new NotFoundException("The microVM provider has no Deployment that this client may read"));
        try {
            api.resources(ResourceTypes.DEPLOYMENT)
                    .inNamespace(deployment.namespace())
                    .await(
                            deployment.name(),
                            WaitCondition.of("be rolled out", found -> isRolledOut(CapiObject.of(found))),
                            timeout);
        } catch (WaitTimeoutException e) {
            throw new WaitTimeoutException(e.getMessage() + "\n" + status().diagnosis(), e);
        }
        return status();
    }

    private static boolean isRolledOut(CapiObject deployment) {
        Tree status = deployment.tree().tree("status");
        return deployment.observedGeneration() >= deployment.generation()
                && status.integer("availableReplicas").orElse(0) > 0
                && status.integer("updatedReplicas").equals(status.integer("replicas"));
    }

    private static Optional<String> image(CapiObject deployment) {
        return deployment.tree().trees("spec", "template", "spec", "containers").stream()
                .filter(container -> container.string("name").equals("manager"))
                .map(container -> container.string("image"))
                .findFirst();
    }

    private static Optional<ProviderRelease> releaseOfImage(String image) {
        return ProviderRelease.known().stream()
                .filter(release -> image.replaceFirst("@.*", "").endsWith(":" + release))
                .findFirst();
    }

    private Optional<ProviderRelease> releaseOfCrds(Inquiry inquiry) {
        return inquiry.ifAllowed("the provider's CRDs", () -> InstalledSchemas.read(api))
                .flatMap(InstalledSchemas::release);
    }
}
