package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.DEPLOYMENT;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MACHINE_SET;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.MICROVM_TEMPLATE;

/** The fields of an object that creates machines: a control plane, a pool or one of its MachineSets. */
public final class GroupField {

    public static final ApiField REPLICAS = ApiField.of("spec.replicas", CONTROL_PLANE, DEPLOYMENT, MACHINE_SET);
    public static final ApiField SELECTOR = ApiField.of("spec.selector.matchLabels", DEPLOYMENT, MACHINE_SET);
    public static final ApiField TEMPLATE = ApiField.of(
                    "spec.template", DEPLOYMENT, MACHINE_SET, CONFIG_TEMPLATE, MICROVM_TEMPLATE)
            .or(ApiField.of("spec.machineTemplate", CONTROL_PLANE));
    public static final ApiField TEMPLATE_METADATA = TEMPLATE.child("metadata");
    public static final ApiField TEMPLATE_LABELS = TEMPLATE_METADATA.child("labels");
    public static final ApiField NAMING_TEMPLATE = ApiField.of(
            "spec.machineNamingStrategy.template",
            "spec.machineNaming.template",
            CONTROL_PLANE,
            DEPLOYMENT,
            MACHINE_SET);

    /** The object that holds {@code type} and {@code rollingUpdate}. */
    public static final ApiField STRATEGY = ApiField.of("spec.strategy", "spec.rollout.strategy", DEPLOYMENT)
            .or(ApiField.of("spec.rolloutStrategy", "spec.rollout.strategy", CONTROL_PLANE));

    public static final ApiField STRATEGY_TYPE = STRATEGY.child("type");
    public static final ApiField MAX_SURGE = STRATEGY.child("rollingUpdate.maxSurge");
    public static final ApiField MAX_UNAVAILABLE =
            ApiField.of("spec.strategy", "spec.rollout.strategy", DEPLOYMENT).child("rollingUpdate.maxUnavailable");

    /** Once this time has passed, machines that were created before it count as outdated. */
    public static final ApiField ROLLOUT_AFTER =
            ApiField.of("spec.rolloutAfter", "spec.rollout.after", CONTROL_PLANE, DEPLOYMENT);

    public static final ApiField DELETION_ORDER = ApiField.of(
                    "spec.strategy.rollingUpdate.deletePolicy", "spec.deletion.order", DEPLOYMENT)
            .or(ApiField.of("spec.deletePolicy", "spec.deletion.order", MACHINE_SET));
    public static final ApiField REVISION_HISTORY_LIMIT =
            ApiField.of("spec.revisionHistoryLimit", DEPLOYMENT).onlyIn(Layout.V1BETA1);

    private GroupField() {}
}
