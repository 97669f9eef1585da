package dev.microvm.sdk.client.internal.diagnosis;

import dev.microvm.sdk.client.diagnosis.CauseCode;
import dev.microvm.sdk.client.internal.diagnosis.Inquiry.Sign;
import dev.microvm.sdk.client.internal.snapshot.ClusterSnapshot;
import dev.microvm.sdk.client.internal.snapshot.Group;
import dev.microvm.sdk.client.internal.snapshot.Member;
import dev.microvm.sdk.model.internal.capi.CapiObject;
import dev.microvm.sdk.model.internal.capi.Keys;
import dev.microvm.sdk.model.internal.capi.Kind;
import dev.microvm.sdk.model.internal.capi.Layout;
import dev.microvm.sdk.model.internal.capi.SecretData;
import dev.microvm.sdk.model.internal.host.HostSecrets;
import dev.microvm.sdk.model.internal.meta.Field;
import dev.microvm.sdk.model.internal.meta.Timestamps;
import dev.microvm.sdk.model.internal.tree.Tree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for objects that are paused, missing, or unable to go. */
record ObjectChecks(Inquiry inquiry, ClusterFacts facts) {
    /** A drain has no limit, but one that takes longer than this is usually blocked. */
    private static final Duration USUAL_DELETION = Duration.ofMinutes(10);

    void paused() {
        List<Sign> signs = new ArrayList<>();
        for (CapiObject object : facts.objects()) {
            if (object.hasAnnotation(Keys.PAUSED)) {
                signs.add(Inquiry.certain(object + " has the annotation " + Keys.PAUSED));
            } else if (object.tree().isTrue("spec", "paused")) {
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
        snapshot.cluster().ifPresent(cluster -> {
            // The provider needs the MicrovmCluster for as long as there is a microVM to delete.
            if (!cluster.isDeleting() || !snapshot.microvms().isEmpty()) {
                require(cluster, Kind.MICROVM_CLUSTER, cluster.infrastructureName(), signs);
            }
            if (!cluster.isDeleting()) {
                require(cluster, Kind.CONTROL_PLANE, cluster.tree().string("spec", "controlPlaneRef", "name"), signs);
            }
        });
        if (!facts.isDeleting()) {
            for (Group group : snapshot.groups()) {
                require(group.owner(), Kind.MICROVM_TEMPLATE, group.owner().infrastructureName(), signs);
                require(group.owner(), Kind.CONFIG_TEMPLATE, group.owner().bootstrapName(), signs);
            }
            facts.staying().stream()
                    .filter(member -> member.microvm().isEmpty())
                    .forEach(member -> require(
                            member.machine(),
                            Kind.MICROVM_MACHINE,
                            member.machine().infrastructureName(),
                            signs));
        }
        inquiry.report(
                CauseCode.MISSING_OBJECT,
                "An object that the cluster needs does not exist, and the controllers wait for it.",
                signs,
                "Apply the cluster again, or correct the name in the reference.");
    }

    void missingSecrets() {
        ClusterSnapshot snapshot = facts.snapshot();
        if (facts.isDeleting() && snapshot.microvms().isEmpty()) {
            return;
        }
        List<Sign> secrets = new ArrayList<>();
        List<Sign> keys = new ArrayList<>();
        snapshot.infrastructure().ifPresent(infrastructure -> {
            Tree pool = infrastructure.tree().tree("spec", "placement", "staticPool");
            List<String> tlsKeys =
                    List.of(HostSecrets.CLIENT_CERTIFICATE, HostSecrets.CLIENT_KEY, HostSecrets.CA_CERTIFICATE);
            requireSecret(infrastructure, pool.string("basicAuthSecret"), tokenKeysInDoubt(pool), secrets, keys);
            requireSecret(infrastructure, infrastructure.tree().string("spec", "tlsSecretRef"), tlsKeys, secrets, keys);
        });
        for (Group group : facts.isDeleting() ? List.<Group>of() : snapshot.groups()) {
            Optional<CapiObject> holder = group.owner().is(Kind.CONTROL_PLANE)
                    ? Optional.of(group.owner())
                    : facts.find(Kind.CONFIG_TEMPLATE, group.owner().bootstrapName());
            holder.ifPresent(object -> Layout.kubeadmSpec(Field.root(object.tree())).tree().trees("files").stream()
                    .map(file -> file.tree("contentFrom", "secret"))
                    .forEach(source -> requireSecret(
                            object, source.string("name"), List.of(source.string("key")), secrets, keys)));
        }
        inquiry.report(
                CauseCode.MISSING_SECRET,
                "A Secret that the cluster names does not exist, so machines can be neither made nor removed.",
                secrets,
                "Create it in " + snapshot.namespace()
                        + ". Deleting machines need it too, so never remove it before they are gone.");
        inquiry.report(
                CauseCode.MISSING_SECRET_KEY,
                "A Secret lacks a key that is looked for in it.",
                keys,
                "Add the key. A host's token goes under its endpoint without the port.");
    }

    /** A host may well need no token, so a missing one counts only where a sound spec gets no microVM. */
    private List<String> tokenKeysInDoubt(Tree pool) {
        List<String> all = pool.trees("hosts").stream()
                .map(host -> host.string("endpoint"))
                .toList();
        List<String> working = facts.snapshot().machines().stream()
                .filter(member -> member.providerId().isPresent())
                .flatMap(member -> member.host().stream())
                .toList();
        return facts.staying().stream()
                .filter(member -> member.microvm()
                        .filter(microvm -> Member.wasTriedInVain(microvm) && !MicrovmChecks.isRefused(microvm))
                        .isPresent())
                .flatMap(member -> member.host()
                        .map(Stream::of)
                        .orElseGet(() -> all.stream().filter(host -> !working.contains(host))))
                .map(HostSecrets::tokenKey)
                .distinct()
                .toList();
    }

    void heldDeletions() {
        List<CapiObject> held = new ArrayList<>(facts.objects());
        held.removeIf(object -> !object.isDeleting());
        // Owners wait for what they own, so the innermost objects are the ones that tell most.
        Collections.reverse(held);
        List<Sign> signs = new ArrayList<>();
        for (CapiObject object : held) {
            String reason = object.condition("Deleting").string("reason");
            String evidence = object + " is held by " + String.join(", ", object.finalizers())
                    + (reason.isEmpty() ? "" : ": " + reason);
            Instant since = Timestamps.parse(object.tree().string("metadata", "deletionTimestamp"))
                    .orElse(object.created());
            signs.add(
                    Member.wasTriedInVain(object)
                            ? Inquiry.certain(
                                    object + " never got a microVM, and the provider then keeps its finalizer for ever")
                            : inquiry.waiting(evidence, since, USUAL_DELETION));
        }
        inquiry.report(
                CauseCode.DELETION_HELD,
                "Objects are being deleted, and finalizers hold them.",
                signs,
                held.stream().anyMatch(Member::wasTriedInVain)
                        ? "Call releaseMachinesWithoutMicrovm(), which lets just those machines go."
                        : "Check that the hosts can be reached, and what the first finalizer's owner waits for."
                                + " Removing the provider's finalizer leaves its microVM running.");
    }

    private void require(CapiObject from, Kind kind, String name, List<Sign> signs) {
        if (facts.isMissing(kind, name)) {
            signs.add(Inquiry.certain(from + " refers to " + kind.kind() + " " + name + ", which does not exist"));
        }
    }

    private void requireSecret(CapiObject from, String name, List<String> wanted, List<Sign> secrets, List<Sign> keys) {
        require(from, Kind.SECRET, name, secrets);
        facts.find(Kind.SECRET, name)
                .ifPresent(secret -> wanted.stream()
                        .filter(key -> SecretData.read(secret.tree(), key).isEmpty())
                        .forEach(key -> keys.add(Inquiry.certain(secret + " has no key " + key + "; it has "
                                + secret.tree().tree("data").keySet()))));
    }
}
