# What several Cluster API kinds have in common.
traits:
  # v1beta2 refuses most empty objects and lists, and has server-side apply treat most lists as one value.
  filled: 1..@v1beta2
  whole: 1..@v1beta2 atomic@v1beta2

patterns:
  subdomain: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
  kind: ^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$

groups:
  observed:
    observedGeneration: int64 1..@v1beta2 -- The generation of the object that this status describes.
    conditions@v1beta1: list<LegacyCondition> -- The conditions in their older form.
    conditions@v1beta2: list<Condition> ..32 keys=type -- The aspects of the object's state.
  newConditions:
    conditions: list<Condition> ..32 keys=type -- The conditions as v1beta2 reports them.
  oldConditions:
    conditions: list<LegacyCondition> -- The conditions as v1beta1 reports them.
  failure:
    failureReason: string -- Names a fault that will not mend by itself.
    failureMessage: string 1..10240 -- Describes a fault that will not mend by itself.
  counters:
    readyReplicas: int32 -- How many machines are ready, which needs a CNI.
    availableReplicas: int32 -- How many machines have been ready for long enough.
    upToDateReplicas: int32 -- How many machines match the current spec.
  oldCounters:
    readyReplicas: int32 -- How many machines have a Ready node.
    updatedReplicas: int32 -- How many machines match the current spec.
    unavailableReplicas: int32 -- How many of the wanted machines are missing or not ready.
  scaled:
    replicas: int32 -- How many machines exist.
    selector: string 1..4096 -- The label selector of the machines, as text.
    versions@v1beta2: list<VersionCount> 1..100 keys=version -- How many machines run each Kubernetes version.

enums:
  Polarity: Positive Negative -- Whether True or False is the healthy status of a condition.

shapes:
  ObjectReference@v1beta1:
    about: Points to another object.
    is: atomic
    fields:
      apiVersion: string -- Its group and version.
      kind: string -- Its kind.
      name: string -- Its name.
      namespace: string -- Its namespace, which must be that of the referring object.
      uid: string -- Its uid.
      resourceVersion: string -- The stored state that is meant.
      fieldPath: string -- The part of it that is meant.
  ObjectReference@v1beta2:
    about: Points to another object of the same namespace, whose version comes from its CRD's contract label.
    fields:
      apiGroup: string 1..253 pattern=subdomain required -- Its group.
      kind: string 1..63 pattern=kind required -- Its kind.
      name: string 1..253 pattern=subdomain required -- Its name.
  LegacyCondition:
    about: One aspect of an object's state, in Cluster API's older form.
    fields:
      type: string 1..256 required -- The aspect, such as `Ready`.
      status: ConditionStatus unchecked required -- Whether it holds.
      severity: string ..32 -- How bad it is that it does not hold, one of `Error`, `Warning` and `Info`.
      reason: string 1..256 -- Why, as one word that programs can compare.
      message: string 1..10240 -- Why, for a person.
      lastTransitionTime: time required -- When the status last changed.
  ConditionGate:
    about: A further condition that must be healthy before an object counts as ready or available.
    fields:
      conditionType: string 1..316 pattern=qualifiedName required -- The type of the condition.
      polarity: Polarity -- Which status is the healthy one.
  VersionCount:
    about: The machines that run one Kubernetes version.
    fields:
      version: string 1..256 required -- The version.
      replicas: int32 1.. -- How many run it.
  MachineNaming:
    about: How new machines are named.
    fields:
      template: string 1..256 -- A Go template, which must use `.random`.
  V1Beta2Conditions:
    about: The part of a status that is already in v1beta2's form.
    with: newConditions
  V1Beta2Replicas:
    about: The conditions and counters of a set of machines, already in v1beta2's form.
    with: newConditions counters
  DeprecatedConditions:
    about: The part of a status that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1Conditions -- The older fields.
  V1Beta1Conditions:
    about: The conditions that v1beta1 has.
    with: oldConditions
  DeprecatedFailure:
    about: The part of the status of a Cluster or Machine that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1Failure -- The older fields.
  V1Beta1Failure:
    about: The conditions and the failure that v1beta1 has.
    with: oldConditions failure
