package dev.microvm.sdk.testing.internal.apiserver.kinds;

import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.INT32;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.PRECISE_TIME;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.STRING;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.always;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.kept;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.resource;
import static dev.microvm.sdk.model.internal.kubernetes.schema.BuiltinShapes.struct;

import dev.microvm.sdk.model.internal.document.path.FieldPath;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.kubernetes.meta.FieldError;
import dev.microvm.sdk.model.internal.kubernetes.meta.Names;
import dev.microvm.sdk.model.internal.kubernetes.meta.ObjectMetaRules;
import dev.microvm.sdk.model.internal.kubernetes.schema.StructSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shape and rules of a Lease. */
final class LeaseSchema {
    private static final Tree SPEC = struct(
            "holderIdentity", kept(STRING),
            "leaseDurationSeconds", kept(INT32),
            "acquireTime", PRECISE_TIME,
            "renewTime", PRECISE_TIME,
            "leaseTransitions", kept(INT32),
            "strategy", kept(STRING),
            "preferredHolder", kept(STRING));

    /** The last two fields belong to a feature that is switched off, so the server drops them. */
    static final StructSchema SCHEMA = new StructSchema(
            resource("spec", always(SPEC, Tree.EMPTY)),
            lease -> lease.without("spec", "strategy").without("spec", "preferredHolder"),
            LeaseSchema::check);

    private LeaseSchema() {}

    private static List<FieldError> check(Tree lease, @Nullable Tree old) {
        List<FieldError> errors = old == null
                ? ObjectMetaRules.check(lease.tree("metadata"), ObjectMetaRules.METADATA, true, Names::dnsSubdomain)
                : ObjectMetaRules.checkUpdate(lease.tree("metadata"), old.tree("metadata"));
        if (lease.at("spec", "leaseDurationSeconds") instanceof Long seconds && seconds <= 0) {
            errors.add(FieldError.invalid(
                    FieldPath.of("spec", "leaseDurationSeconds"), seconds, "must be greater than 0"));
        }
        if (lease.at("spec", "leaseTransitions") instanceof Long count && count < 0) {
            errors.add(FieldError.invalid(
                    FieldPath.of("spec", "leaseTransitions"), count, "must be greater than or equal to 0"));
        }
        return errors;
    }
}
