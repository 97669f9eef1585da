# Shapes that every other schema file may use. docs/contributing.md explains the notation.
package: meta

patterns:
  conditionReason: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
  qualifiedName: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$

enums:
  ConditionStatus: True False Unknown -- Whether a condition holds.

shapes:
  ObjectMeta:
    about: What identifies an object and ties it to others. Its managed fields stay among the extras.
    fields:
      name: string -- The name, unique for its kind within the namespace.
      generateName: string -- A prefix from which the server makes a name when none is given.
      namespace: string -- The namespace that holds the object.
      uid: string -- Set by the server, and never reused for a later object of the same name.
      resourceVersion: string -- An opaque mark of the stored state. A write that carries an older one is refused.
      generation: int64 -- Raised by the server each time the desired state changes.
      creationTimestamp: time -- When the server stored the object.
      deletionTimestamp: time -- When deletion was asked for. The object stays until its finalizers are gone.
      deletionGracePeriodSeconds: int64 -- How long a graceful deletion may take.
      labels: map<string> -- Short values by which selectors find the object.
      annotations: map<string> secret -- Free-form notes for tools, which may hold a copy of the whole object.
      ownerReferences: list<OwnerReference> -- The objects whose deletion takes this one with them.
      finalizers: list<string> -- The clean-ups that must finish before the object can go.
  OwnerReference:
    about: An object, in the same namespace, that owns another.
    fields:
      apiVersion: string required -- The owner's group and version.
      kind: string required -- The owner's kind.
      name: string required -- The owner's name.
      uid: string required -- The owner's uid.
      controller: bool -- True for the one owner that manages the object.
      blockOwnerDeletion: bool -- Whether a foreground deletion of the owner waits for this object.
  TemplateMetadata:
    about: What a template passes on to each object that is made from it.
    fields:
      labels: map<string> -- The labels of each new object.
      annotations: map<string> -- The annotations of each new object.
  LabelSelector:
    about: Picks the objects whose labels meet every one of its terms.
    is: atomic
    fields:
      matchLabels: map<string> -- Labels that must have exactly these values.
      matchExpressions: list<LabelSelectorRequirement> atomic -- Further tests on labels.
  LabelSelectorRequirement:
    about: A test on one label.
    fields:
      key: string required -- The label to test.
      operator: string required -- One of `In`, `NotIn`, `Exists` and `DoesNotExist`.
      values: list<string> atomic -- What `In` and `NotIn` compare with.
  Condition:
    about: One aspect of an object's state, in the form that Kubernetes recommends.
    fields:
      type: string ..316 pattern=qualifiedName required -- The aspect, such as `Available`.
      status: ConditionStatus required -- Whether it holds.
      reason: string 1..1024 pattern=conditionReason required -- Why, as one word that programs can compare.
      message: string ..32768 required -- Why, for a person. It may be empty.
      lastTransitionTime: time required -- When the status last changed.
      observedGeneration: int64 0.. -- The generation of the object that was judged.
