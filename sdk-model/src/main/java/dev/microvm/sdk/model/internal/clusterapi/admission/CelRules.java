package dev.microvm.sdk.model.internal.clusterapi.admission;

import dev.microvm.sdk.model.internal.clusterapi.view.KubeadmField;
import dev.microvm.sdk.model.internal.clusterapi.view.Layout;
import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The CEL rules of Cluster API's v1beta2 CRDs. The bundled CRDs hold none, so that they work without a CEL engine. */
public final class CelRules {
    private static final Pattern PARTITION_TYPE = Pattern.compile(
            "Linux(Swap|RAID|Extended)?|LVM|Fat32|NTFS|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final List<String> RESERVED_CONDITIONS =
            List.of("Ready", "Available", "HealthCheckSucceeded", "OwnerRemediated", "ExternallyRemediated");

    private CelRules() {}

    public static List<FieldError> check(Tree object) {
        if (Layout.of(object).orElse(null) != Layout.V1BETA2) {
            return List.of();
        }
        Field root = Field.root(object);
        List<FieldError> errors = new ArrayList<>(UniqueArguments.check(object));
        KubeadmField.SPEC.in(root).at("diskSetup.partitions").items().forEach(disk -> disk(disk, errors));
        conditions(root.child("spec"), errors);
        conditions(root.at("spec.topology.controlPlane.healthCheck"), errors);
        for (Field pool : root.at("spec.topology.workers.machineDeployments").items()) {
            conditions(pool.child("healthCheck"), errors);
        }
        return errors;
    }

    private static void disk(Field disk, List<FieldError> errors) {
        if (disk.child("layout").isPresent() == disk.child("diskLayout").isPresent()) {
            errors.add(FieldError.invalid(
                    disk.path(), "object", "exactly one of the fields in [layout diskLayout] must be set"));
        }
        for (Field partition : disk.child("diskLayout").items()) {
            Field type = partition.child("partitionType");
            if (type.isPresent() && !PARTITION_TYPE.matcher(type.string()).matches()) {
                errors.add(
                        FieldError.invalid(
                                type.path(),
                                "string",
                                "partitionType must be one of Linux, LinuxSwap, LinuxRAID, LVM, Fat32, NTFS, LinuxExtended or a full GPT partition GUID"));
            }
        }
    }

    private static void conditions(Field healthCheck, List<FieldError> errors) {
        for (Field condition :
                healthCheck.at("checks.unhealthyMachineConditions").items()) {
            Field type = condition.child("type");
            if (RESERVED_CONDITIONS.contains(type.string())) {
                errors.add(FieldError.invalid(
                        type.path(), "string", "type must not be one of: " + String.join(", ", RESERVED_CONDITIONS)));
            }
        }
    }
}
