package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.Diagnosis;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSite;
import dev.microvm.sdk.client.internal.rest.Api;
import dev.microvm.sdk.model.error.NotFoundException;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.validation.Validator;
import java.time.Instant;
import java.util.function.Supplier;

/** Diagnoses one cluster. Causes are ranked in the order of the checks: root causes first, then their symptoms. */
public final class Diagnostician {
    private Diagnostician() {}

    /**
     * Runs every check. The site is looked up lazily, because the lookup fails if Cluster API is not installed, and
     * that is itself a cause to report.
     */
    public static Diagnosis diagnose(Api api, Supplier<ClusterSite> findSite, Supplier<Validator> validator) {
        Inquiry inquiry = new Inquiry(api, Instant.now());
        ClusterSite site;
        try {
            site = findSite.get();
        } catch (NotFoundException e) {
            ServerCauses.crds(inquiry, Layout.V1BETA1);
            return inquiry.finish();
        }
        if (!ServerCauses.crds(inquiry, site).isEmpty()) {
            return inquiry.finish();
        }
        ClusterFacts facts = new ClusterFacts(inquiry, site, validator);
        ObjectCauses objects = new ObjectCauses(inquiry, facts);
        MicrovmCauses microvms = new MicrovmCauses(inquiry, facts);
        ProgressCauses progress = new ProgressCauses(inquiry, facts);
        NodeCauses nodes = new NodeCauses(inquiry, facts);

        ProviderCauses.findDeployment(inquiry).ifPresent(deployment -> ProviderCauses.check(inquiry, deployment));
        ServerCauses.webhooks(inquiry, site, facts);
        objects.paused();
        objects.missingObjects();
        objects.missingSecrets();
        new DeletionCauses(inquiry, facts).held();
        if (!facts.isDeleting()) {
            microvms.notCreated();
            microvms.failed();
            nodes.apiServer();
            progress.versionSkew();
            progress.infrastructure();
            microvms.pending();
            microvms.withoutNode();
            progress.bootstrapData();
            nodes.withoutMachine();
            nodes.addons();
            nodes.readiness();
        }
        new ReportedFailures(inquiry, facts).report();
        if (!facts.isDeleting()) {
            progress.otherwise();
        }
        return inquiry.finish();
    }
}
