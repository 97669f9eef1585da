# Cluster, KubeadmControlPlane and ClusterResourceSet.
enums:
  ClusterObjectPhase: Pending Provisioning Provisioned Deleting Failed Unknown -- How far a Cluster is. `Provisioned` comes before any machine exists.
  ControlPlaneRolloutType: RollingUpdate -- How control-plane machines are replaced.
  ResourceSetStrategy: ApplyOnce Reconcile -- Whether manifests are applied once, or again whenever they change.
  ResourceSourceKind: Secret ConfigMap -- What sort of object holds the manifests of an add-on.

shapes:
  ClusterSpec:
    about: What a cluster consists of.
    fields:
      clusterNetwork: ClusterNetwork filled -- The address ranges and ports inside the cluster.
      controlPlaneEndpoint: ApiEndpoint filled -- Where its API answers. Without it, the MicrovmCluster's is copied here.
      infrastructureRef: ObjectReference -- Its MicrovmCluster.
      controlPlaneRef: ObjectReference -- Its KubeadmControlPlane.
      paused: bool -- Stops every controller from acting on this cluster, even to delete it.
      availabilityGates: list<ConditionGate> ..32 filled keys=conditionType -- Further conditions that `Available` waits for.
      topology: open<Topology> -- The ClusterClass from which its objects are made.
  ClusterNetwork:
    about: The network of a workload cluster.
    fields:
      pods: NetworkRanges -- The addresses of pods.
      services: NetworkRanges -- The addresses of Services.
      serviceDomain: string 1..253 -- The DNS suffix of Services.
      apiServerPort: int32 1..65535@v1beta2 -- The port on which each API server listens.
  NetworkRanges:
    about: A set of address ranges.
    fields:
      cidrBlocks: list<string 1..43> ..100 whole required -- The ranges, in CIDR form.
  ApiEndpoint:
    about: The address of a cluster's API server.
    fields:
      host: string ..512 filled required@v1beta1 -- A name or an IP address.
      port: int32 1..65535@v1beta2 required@v1beta1 -- The TCP port.
  ClusterStatus:
    about: The state of a cluster.
    with: observed failure@v1beta1
    fields:
      phase: ClusterObjectPhase -- How far it is.
      infrastructureReady@v1beta1: bool -- Whether its MicrovmCluster has been ready.
      controlPlaneReady@v1beta1: bool -- Whether a control-plane node has been Ready.
      initialization@v1beta2: ClusterInitialization 1.. -- The first steps that it has passed.
      failureDomains@v1beta1: map<FailureDomain> -- Its hosts, by endpoint.
      failureDomains@v1beta2: list<FailureDomain> 1..100 keys=name -- Its hosts.
      controlPlane@v1beta2: ReplicaCounts -- The count of its control-plane machines.
      workers@v1beta2: ReplicaCounts -- The count of its workers.
      v1beta2@v1beta1: ClusterV1Beta2Status -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedFailure -- The fields that are kept only for v1beta1.
  ClusterInitialization:
    about: The first steps of a cluster. Neither is ever taken back.
    fields:
      infrastructureProvisioned: bool -- Whether its MicrovmCluster has been ready.
      controlPlaneInitialized: bool -- Whether its API has answered.
  FailureDomain:
    about: A place where machines can run, which for microVMs is one host.
    fields:
      name@v1beta2: string 1..256 required -- The host's endpoint.
      controlPlane: bool -- Whether control-plane machines may run here.
      attributes: map<string> -- Free-form facts about the place.
  ClusterV1Beta2Status:
    about: The part of a cluster's status that is already in v1beta2's form.
    with: newConditions
    fields:
      controlPlane: ReplicaCounts -- The count of its control-plane machines.
      workers: ReplicaCounts -- The count of its workers.
  ReplicaCounts:
    about: A count of the machines that have one role in a cluster.
    with: counters
    fields:
      desiredReplicas: int32 -- How many are wanted.
      replicas: int32 -- How many exist.
      versions@v1beta2: list<VersionCount> 1..32 atomic -- How many run each Kubernetes version.
      upgradePlan@v1beta2: list<UpgradeStep> 1..32 atomic -- The versions that a managed upgrade has yet to pass through.
  UpgradeStep:
    about: One stop of an upgrade.
    fields:
      version: string 1..256 required -- The Kubernetes version.

  KubeadmControlPlaneSpec:
    about: What a control plane is made of.
    fields:
      replicas: int32 -- How many machines to run, an odd number unless etcd is external.
      version: string 1..256 required -- The Kubernetes version. It installs nothing, so the root image must match it.
      machineTemplate: ControlPlaneMachineTemplate required -- What each machine runs on.
      kubeadmConfigSpec: KubeadmConfigSpec filled required@v1beta1 -- How each machine runs kubeadm. A change replaces them.
      rolloutStrategy@v1beta1: ControlPlaneRolloutStrategy default={"rollingUpdate":{"maxSurge":1},"type":"RollingUpdate"} -- How machines are replaced.
      rolloutAfter@v1beta1: time -- Machines made before this time are replaced once it has come.
      rolloutBefore@v1beta1: RolloutBefore -- Has machines replaced before their certificates run out.
      rollout@v1beta2: ControlPlaneRollout 1.. -- When and how machines are replaced.
      remediationStrategy@v1beta1: ControlPlaneRemediation -- How often an unhealthy machine is replaced.
      remediation@v1beta2: ControlPlaneRemediation 1.. -- How often an unhealthy machine is replaced.
      machineNamingStrategy@v1beta1: MachineNaming -- How new machines are named.
      machineNaming@v1beta2: MachineNaming 1.. -- How new machines are named.
  ControlPlaneMachineTemplate:
    about: What each control-plane Machine starts as.
    with: deletionTimeouts@v1beta1
    fields:
      metadata: TemplateMetadata filled -- Its labels and annotations.
      infrastructureRef@v1beta1: ObjectReference required -- The MicrovmMachineTemplate. Another name replaces the machines.
      readinessGates@v1beta1: list<ConditionGate> ..32 keys=conditionType -- Further conditions that `Ready` waits for.
      spec@v1beta2: ControlPlaneMachineSpec required -- Its spec.
  ControlPlaneMachineSpec:
    about: The part of a Machine's spec that a control plane lets its user choose.
    fields:
      infrastructureRef: ObjectReference required -- The MicrovmMachineTemplate. Another name replaces the machines.
      readinessGates: list<ConditionGate> 1..32 keys=conditionType -- Further conditions that `Ready` waits for.
      taints: list<MachineTaint> 1..64 keys=key,effect -- Taints that Cluster API puts on the node.
      deletion: MachineDeletion 1.. -- How long each step of a deletion may take.
  ControlPlaneRollout:
    about: When and how control-plane machines are replaced.
    fields:
      strategy: ControlPlaneRolloutStrategy 1.. -- How they are replaced.
      after: time -- Machines made before this time are replaced once it has come.
      before: RolloutBefore 1.. -- Has machines replaced before their certificates run out.
  ControlPlaneRolloutStrategy:
    about: How control-plane machines are replaced.
    fields:
      type: ControlPlaneRolloutType required@v1beta2 -- The method.
      rollingUpdate: ControlPlaneRollingUpdate filled -- The method's settings.
  ControlPlaneRollingUpdate:
    about: The settings for replacing control-plane machines in turn.
    fields:
      maxSurge: intOrString -- 1 adds a machine before an old one goes, and 0 removes the old one first.
  RolloutBefore:
    about: Has machines replaced before their certificates run out.
    fields:
      certificatesExpiryDays: int32 7..@v1beta2 -- How many days before.
  ControlPlaneRemediation:
    about: Limits on replacing unhealthy control-plane machines.
    fields:
      maxRetry: int32 -- How often a replacement may itself be replaced.
      retryPeriod@v1beta1: string -- The pause between such tries, as a Go duration.
      retryPeriodSeconds@v1beta2: int32 0.. -- The pause between such tries.
      minHealthyPeriod@v1beta1: string -- After this Go duration of health, a fault counts as a new one.
      minHealthyPeriodSeconds@v1beta2: int32 0.. -- After this much health, a fault counts as a new one.
  KubeadmControlPlaneStatus:
    about: The state of a control plane.
    with: observed scaled oldCounters@v1beta1 counters@v1beta2 failure@v1beta1
    fields:
      version: string 1..256 -- The lowest Kubernetes version among its machines.
      initialized@v1beta1: bool -- Whether the cluster's API has answered.
      ready@v1beta1: bool -- Whether any of its nodes is Ready.
      initialization@v1beta2: ControlPlaneInitialization 1.. -- The first steps that it has passed.
      lastRemediation: LastRemediation -- The latest replacement of an unhealthy machine.
      v1beta2@v1beta1: V1Beta2Replicas -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedControlPlaneStatus -- The fields that are kept only for v1beta1.
  ControlPlaneInitialization:
    about: The first step of a control plane, which is never taken back.
    fields:
      controlPlaneInitialized: bool -- Whether the cluster's API has answered.
  LastRemediation:
    about: The latest replacement of an unhealthy control-plane machine.
    fields:
      machine: string 1..253 required -- The machine that was replaced.
      retryCount: int32 0..@v1beta2 required -- How many replacements in a row were themselves replaced.
      timestamp@v1beta1: time required -- When it happened.
      time@v1beta2: time required -- When it happened.
  DeprecatedControlPlaneStatus:
    about: The part of a control plane's status that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1ControlPlaneStatus -- The older fields.
  V1Beta1ControlPlaneStatus:
    about: A control plane's conditions and counters, as v1beta1 has them.
    with: oldConditions oldCounters failure

  ClusterResourceSetSpec:
    about: Which manifests go to which clusters.
    fields:
      clusterSelector: LabelSelector required -- The Clusters that get them. It cannot be empty, or changed.
      resources: list<ResourceSource> ..100 whole required@v1beta2 -- The objects that hold the manifests.
      strategy: ResourceSetStrategy -- When they are applied. It cannot be changed.
  ResourceSource:
    about: An object whose values are manifests. A Secret must have the type `addons.cluster.x-k8s.io/resource-set`.
    fields:
      kind: ResourceSourceKind required -- Its kind.
      name: string 1..253 required -- Its name.
  ClusterResourceSetStatus:
    about: The state of a ClusterResourceSet.
    with: observed
    fields:
      v1beta2@v1beta1: V1Beta2Conditions -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedConditions -- The fields that are kept only for v1beta1.
