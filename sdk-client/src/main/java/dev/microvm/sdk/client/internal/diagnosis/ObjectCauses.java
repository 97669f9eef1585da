package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.lifecycle.state.ClusterSnapshot;
import dev.microvm.sdk.client.internal.lifecycle.state.Group;
import dev.microvm.sdk.client.internal.lifecycle.state.Member;
import dev.microvm.sdk.model.internal.clusterapi.view.CapiObject;
import dev.microvm.sdk.model.internal.clusterapi.view.ClusterField;
import dev.microvm.sdk.model.internal.clusterapi.view.Condition;
import dev.microvm.sdk.model.internal.clusterapi.view.ControlPlaneRef;
import dev.microvm.sdk.model.internal.clusterapi.view.Keys;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.clusterapi.view.MicrovmClusterView;
import dev.microvm.sdk.model.internal.clusterapi.view.SecretData;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.flintlock.HostSecrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks for objects that are paused or missing. */
record ObjectCauses(Inquiry inquiry, ClusterFacts facts) {
    private static final List<String> TLS_KEYS =
            List.of(HostSecrets.CLIENT_CERTIFICATE, HostSecrets.CLIENT_KEY, HostSecrets.CA_CERTIFICATE);

    /** A Secret that an object names, and the keys that are looked for in it. The name is empty if there is none. */
    private record SecretUse(CapiObject user, String name, List<String> keys) {}

    void paused() {
        List<Sign> signs = new ArrayList<>();
        for (CapiObject object : facts.objects()) {
            if (object.hasAnnotation(Keys.PAUSED)) {
                signs.add(Inquiry.certain(object + " has the annotation " + Keys.PAUSED));
            } else if (object.isTrue(ClusterField.PAUSED)) {
                signs.add(Inquiry.certain(object + " has spec.paused"));
            }
        }
        inquiry.report(
                CauseCode.PAUSED,
                "The controllers have been told to leave it alone.",
                signs,
                "Call resume() for the Cluster. On any other object, remove the mark.");
    }

    void missingObjects() {
        ClusterSnapshot snapshot = facts.snapshot();
        List<Sign> signs = new ArrayList<>();
        if (snapshot.cluster().isEmpty() && facts.couldRead(Kind.CLUSTER)) {
            signs.add(Inquiry.certain("There is no Cluster " + snapshot.namespace() + "/" + snapshot.name()));
        }
        signs.addAll(confirmed(ObjectCauses::brokenReferences));
        inquiry.report(
                CauseCode.MISSING_OBJECT,
                "An object that the cluster needs does not exist, and the controllers wait for it.",
                signs,
                "Apply the cluster again, or correct the name in the reference.");
    }

    private List<Sign> brokenReferences() {
        ClusterSnapshot snapshot = facts.snapshot();
        List<Sign> signs = new ArrayList<>();
        snapshot.cluster().ifPresent(cluster -> {
            // The provider needs the MicrovmCluster for as long as there is a microVM to delete.
            if (!cluster.isDeleting() || !snapshot.microvms().isEmpty()) {
                require(cluster, Kind.MICROVM_CLUSTER, cluster.infrastructureName(), signs);
            }
            if (!cluster.isDeleting()) {
                requireControlPlane(cluster, signs);
            }
        });
        if (!facts.isDeleting()) {
            for (Group group : snapshot.groups()) {
                require(group.owner(), Kind.MICROVM_TEMPLATE, group.owner().infrastructureName(), signs);
                require(group.owner(), Kind.CONFIG_TEMPLATE, group.owner().kubeadmConfigName(), signs);
            }
            facts.staying().stream()
                    .filter(member -> member.microvm().isEmpty())
                    .forEach(member -> require(
                            member.machine(),
                            Kind.MICROVM_MACHINE,
                            member.machine().infrastructureName(),
                            signs));
        }
        return signs;
    }

    /**
     * Returns the signs that a second reading shows too. Objects are read one after another, so one that seems to be
     * missing may just have been deleted, along with whatever needed it.
     */
    private List<Sign> confirmed(Function<ObjectCauses, List<Sign>> look) {
        List<Sign> signs = new ArrayList<>(look.apply(this));
        if (!signs.isEmpty()) {
            signs.retainAll(look.apply(new ObjectCauses(inquiry, facts.again())));
        }
        return signs;
    }

    void missingSecrets() {
        List<Sign> keys = new ArrayList<>();
        for (SecretUse use : secretUses()) {
            facts.find(Kind.SECRET, use.name())
                    .ifPresent(secret -> use.keys().stream()
                            .filter(key -> SecretData.read(secret.tree(), key).isEmpty())
                            .forEach(key -> keys.add(Inquiry.certain(secret + " has no key " + key + "; it has "
                                    + secret.tree().tree("data").keySet()))));
        }
        List<Sign> absent = confirmed(ObjectCauses::absentSecrets);
        quoteConfigs(absent, keys);
        inquiry.report(
                CauseCode.MISSING_SECRET,
                "A Secret that the cluster names does not exist, so machines that need it cannot be made.",
                absent,
                "Create it in " + facts.snapshot().namespace()
                        + ". The hosts' credentials are needed to delete machines too, so never remove those first.");
        inquiry.report(
                CauseCode.MISSING_SECRET_KEY,
                "A Secret lacks a key that is looked for in it.",
                keys,
                "Add the key. A host's token goes under its endpoint without the port.");
    }

    /**
     * Adds the Secret errors that the KubeadmConfigs report, unless the Secrets show that they have since been fixed.
     */
    private void quoteConfigs(List<Sign> absent, List<Sign> keys) {
        for (CapiObject config : facts.isDeleting() ? List.<CapiObject>of() : facts.configsWithoutData()) {
            Condition data = Condition.of(config, "DataSecretAvailable");
            if (!data.isSevere()) {
                continue;
            }
            for (Tree source : config.kubeadmSecrets()) {
                Optional<CapiObject> secret = facts.find(Kind.SECRET, source.string("name"));
                if (data.message().contains("secret not found") && secret.isEmpty()) {
                    absent.add(Inquiry.certain(data.toString()));
                } else if (data.message().contains("non-existent secret key")
                        && secret.flatMap(found -> SecretData.read(found.tree(), source.string("key")))
                                .isEmpty()) {
                    keys.add(Inquiry.certain(data.toString()));
                }
            }
        }
    }

    private List<Sign> absentSecrets() {
        List<Sign> signs = new ArrayList<>();
        secretUses().forEach(use -> require(use.user(), Kind.SECRET, use.name(), signs));
        return signs;
    }

    private List<SecretUse> secretUses() {
        ClusterSnapshot snapshot = facts.snapshot();
        if (facts.isDeleting() && snapshot.microvms().isEmpty()) {
            return List.of();
        }
        List<SecretUse> uses = new ArrayList<>();
        snapshot.infrastructure().ifPresent(infrastructure -> {
            MicrovmClusterView view = new MicrovmClusterView(infrastructure);
            uses.add(new SecretUse(
                    infrastructure,
                    view.tokenSecret(),
                    tokenKeysToCheck(view.hosts().keySet())));
            uses.add(new SecretUse(infrastructure, view.tlsSecret(), TLS_KEYS));
        });
        for (Group group : facts.isDeleting() ? List.<Group>of() : snapshot.groups()) {
            Optional<CapiObject> holder = group.owner().is(Kind.CONTROL_PLANE)
                    ? Optional.of(group.owner())
                    : facts.find(Kind.CONFIG_TEMPLATE, group.owner().kubeadmConfigName());
            holder.ifPresent(object -> object.kubeadmSecrets()
                    .forEach(source ->
                            uses.add(new SecretUse(object, source.string("name"), List.of(source.string("key"))))));
        }
        return uses;
    }

    /**
     * Returns the token keys to check. A host may need no token, so a missing one matters only if a machine gets no
     * microVM although its spec may be valid.
     */
    private List<String> tokenKeysToCheck(Set<String> all) {
        List<String> working = facts.snapshot().machines().stream()
                .filter(member -> member.providerId().isPresent())
                .flatMap(member -> member.host().stream())
                .toList();
        return facts.staying().stream()
                .filter(member -> member.microvm()
                        .filter(microvm -> Member.createWasAttempted(microvm) && !MicrovmCauses.isRefused(microvm))
                        .isPresent())
                .flatMap(member -> member.host()
                        .map(Stream::of)
                        .orElseGet(() -> all.stream().filter(host -> !working.contains(host))))
                .map(HostSecrets::tokenKey)
                .distinct()
                .toList();
    }

    private void require(CapiObject from, Kind kind, String name, List<Sign> signs) {
        if (facts.isMissing(kind, name)) {
            signs.add(brokenReference(from, kind.kind(), name));
        }
    }

    private void requireControlPlane(CapiObject cluster, List<Sign> signs) {
        ControlPlaneRef reference = ControlPlaneRef.of(cluster);
        if (ControlPlaneRef.ofOtherKind(Optional.of(cluster)).isEmpty()) {
            require(cluster, Kind.CONTROL_PLANE, reference.name(), signs);
        } else if (facts.snapshot().controlPlane().isEmpty() && facts.couldRead(Kind.CONTROL_PLANE)) {
            signs.add(brokenReference(cluster, reference.kind(), reference.name()));
        }
    }

    private static Sign brokenReference(CapiObject from, String kind, String name) {
        return Inquiry.certain(from + " refers to " + kind + " " + name + ", which does not exist");
    }
}
