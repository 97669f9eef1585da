package dev.microvm.sdk.model.internal.validation;

import dev.microvm.sdk.model.internal.clusterapi.view.GroupField;
import dev.microvm.sdk.model.internal.clusterapi.view.Kind;
import dev.microvm.sdk.model.internal.document.path.Field;
import java.util.List;
import java.util.stream.Stream;

/** The rules for machine specs that flintlock accepts but that give no working node. */
final class MicrovmChecks {
    private static final List<Kind> MACHINES = List.of(Kind.MICROVM_MACHINE, Kind.MICROVM_TEMPLATE);

    static final List<Check> ALL = List.of(
            Check.of(
                            "static-address-only",
                            "At least one interface uses DHCP, since a static address comes with no gateway.",
                            MACHINES,
                            MicrovmChecks::onlyStatic)
                    .inHostLayer(),
            Check.of(
                            "kernel-modules",
                            "A volume mounted under `/lib/modules` is named for the kernel image's version.",
                            MACHINES,
                            MicrovmChecks::modules)
                    .inHostLayer(),
            Check.of(
                    "template-fixed-value",
                    "A machine template has no `address`, `guestMac` or `providerID`.",
                    List.of(Kind.MICROVM_TEMPLATE),
                    MicrovmChecks::fixedValues));

    private MicrovmChecks() {}

    private static void onlyStatic(Subject subject, Check.Scope scope) {
        subject.machine()
                .addressWithoutRoute()
                .ifPresent(address -> scope.warning(
                        subject,
                        address,
                        "the provider sends no gateway and no name server with a static address, so the guest gets no"
                                + " default route; leave the address to DHCP, or add an interface that uses it"));
    }

    private static void modules(Subject subject, Check.Scope scope) {
        String kernel = subject.machine().kernelVersion().orElse("");
        for (Field mountPoint : subject.machine().misplacedModules()) {
            scope.warning(
                    subject,
                    mountPoint,
                    "the kernel image is tagged " + kernel + ", and that kernel will not look for its modules here;"
                            + " mount them at /lib/modules/" + kernel);
        }
    }

    private static void fixedValues(Subject template, Check.Scope scope) {
        Field spec = template.machine().spec();
        long replicas = scope.objects().referrersOf(template).stream()
                // A MachineDeployment's own MachineSets would count the same machines twice.
                .filter(owner -> !owner.is(Kind.MACHINE_SET)
                        || owner.at("metadata.ownerReferences").items().isEmpty())
                .mapToLong(owner -> owner.at(GroupField.REPLICAS).integerOr(1))
                .sum();
        Stream<Field> ofInterfaces = spec.child("networkInterfaces").items().stream()
                .flatMap(nic -> Stream.of(nic.child("address"), nic.child("guestMac")));
        Stream.concat(ofInterfaces, Stream.of(spec.child("providerID")))
                .filter(field -> !field.string().isEmpty())
                .forEach(field -> scope.report(
                        replicas > 1,
                        template,
                        field,
                        (replicas > 1 ? "all " + replicas + " machines" : "every machine, a replacement included,")
                                + " made from this template would get this same value; remove it"));
    }
}
