# MachineDeployment, MachineSet, Machine and MachineHealthCheck.
patterns:
  range: ^\[[0-9]+-[0-9]+\]$
  groupVersion: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[a-z]([-a-z0-9]*[a-z0-9])?$
  taintKey: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$
  labelValue: ^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$

groups:
  member:
    clusterName: string 1..63 required -- The Cluster that this belongs to. It cannot be changed.
  pool:
    replicas: int32 -- How many machines to run.
    selector: LabelSelector required -- Finds its machines. It must match the template's labels.
    minReadySeconds@v1beta1: int32 -- How long a node must have been Ready to count as available.
    deletion@v1beta2: PoolDeletion 1.. -- Which machines go first.
    machineNamingStrategy@v1beta1: MachineNaming -- How new machines are named.
    machineNaming@v1beta2: MachineNaming 1.. -- How new machines are named.
  deletionTimeouts:
    nodeDrainTimeout: string -- How long a drain may take, as a Go duration. Without it there is no limit.
    nodeVolumeDetachTimeout: string -- How long volumes may take to detach, as a Go duration.
    nodeDeletionTimeout: string -- How long to keep trying to delete the Node, as a Go duration.
  deletionSeconds:
    nodeDrainTimeoutSeconds: int32 0.. -- The limit for the drain. Without it there is none.
    nodeVolumeDetachTimeoutSeconds: int32 0.. -- The limit for volumes to detach.
    nodeDeletionTimeoutSeconds: int32 0.. -- The limit for deleting the Node.
  oldSetCounters:
    readyReplicas: int32 -- How many machines have a Ready node.
    availableReplicas: int32 -- How many machines have had a Ready node for long enough.
    fullyLabeledReplicas: int32 -- How many machines have all of the template's labels.

enums:
  DeletionOrder: Random Newest Oldest -- Which machines go first when a pool shrinks.
  DeploymentRolloutType: RollingUpdate OnDelete -- Whether outdated workers are replaced in turn, or only once someone deletes them.
  MachineDeploymentPhase: ScalingUp ScalingDown Running Failed Unknown -- How the size of a pool compares with what is wanted.
  MachinePhase: Pending Provisioning Provisioned Running Updating@v1beta2 Deleting Deleted Failed Unknown -- How far a Machine is. `Running` means that it has a Node, Ready or not.
  MachineAddressType: Hostname ExternalIP InternalIP ExternalDNS InternalDNS -- A sort of address.
  TaintEffect: NoSchedule PreferNoSchedule NoExecute -- What a taint does to pods that do not tolerate it.
  TaintPropagation: Always OnInitialization -- Whether a taint is kept on the node, or only set once.

shapes:
  MachineDeploymentSpec:
    about: What a worker pool is made of.
    with: member pool
    fields:
      template: MachineTemplate required -- What each Machine starts as. A new version or reference replaces them.
      paused: bool -- Holds rollouts, though not scaling.
      strategy@v1beta1: DeploymentStrategy -- How machines are replaced.
      rolloutAfter@v1beta1: time -- Machines made before this time are replaced once it has come.
      rollout@v1beta2: DeploymentRollout 1.. -- When and how machines are replaced.
      remediation@v1beta2: DeploymentRemediation 1.. -- Limits on replacing unhealthy machines.
      revisionHistoryLimit@v1beta1: int32 -- How many emptied MachineSets are kept.
      progressDeadlineSeconds@v1beta1: int32 -- How long a rollout may stand still.
  DeploymentRollout:
    about: When and how workers are replaced.
    fields:
      strategy: DeploymentStrategy 1.. -- How they are replaced.
      after: time -- Machines made before this time are replaced once it has come.
  DeploymentStrategy:
    about: How workers are replaced.
    fields:
      type: DeploymentRolloutType required@v1beta2 -- The method.
      rollingUpdate: DeploymentRollingUpdate filled -- The settings for replacing them in turn.
      remediation@v1beta1: DeploymentRemediation -- Limits on replacing unhealthy machines.
  DeploymentRollingUpdate:
    about: The settings for replacing workers in turn.
    fields:
      maxSurge: intOrString -- How many machines may exist beyond those wanted. A percentage rounds up.
      maxUnavailable: intOrString -- How many of the wanted machines may be unavailable. A percentage rounds down.
      deletePolicy@v1beta1: DeletionOrder -- Which machines go first.
  DeploymentRemediation:
    about: Limits on replacing unhealthy workers.
    fields:
      maxInFlight: intOrString -- How many may be replaced at once.
  PoolDeletion:
    about: How a pool shrinks.
    fields:
      order: DeletionOrder -- Which machines go first, after the marked and the unhealthy ones.
  MachineDeploymentStatus:
    about: The state of a worker pool, summed over its MachineSets.
    with: observed scaled oldCounters@v1beta1 counters@v1beta2
    fields:
      phase: MachineDeploymentPhase -- How its size compares with what is wanted.
      availableReplicas@v1beta1: int32 -- How many machines have had a Ready node for long enough.
      v1beta2@v1beta1: V1Beta2Replicas -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedDeploymentStatus -- The fields that are kept only for v1beta1.
  DeprecatedDeploymentStatus:
    about: The part of a pool's status that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1DeploymentStatus -- The older fields.
  V1Beta1DeploymentStatus:
    about: A pool's conditions and counters, as v1beta1 has them.
    with: oldConditions oldCounters
    fields:
      availableReplicas: int32 -- How many machines have had a Ready node for long enough.

  MachineSetSpec:
    about: What a set of identical workers is made of.
    with: member pool
    fields:
      template: MachineTemplate required@v1beta2 -- What each Machine starts as.
      deletePolicy@v1beta1: DeletionOrder -- Which machines go first.
  MachineSetStatus:
    about: The state of a MachineSet.
    with: observed scaled oldSetCounters@v1beta1 counters@v1beta2 failure@v1beta1
    fields:
      v1beta2@v1beta1: V1Beta2Replicas -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedSetStatus -- The fields that are kept only for v1beta1.
  DeprecatedSetStatus:
    about: The part of a MachineSet's status that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1SetStatus -- The older fields.
  V1Beta1SetStatus:
    about: A MachineSet's conditions and counters, as v1beta1 has them.
    with: oldConditions oldSetCounters failure
  MachineTemplate:
    about: What each Machine of a pool starts as.
    fields:
      metadata: TemplateMetadata filled -- Its labels and annotations.
      spec: MachineSpec required@v1beta2 -- Its spec, in which the references name templates.

  MachineSpec:
    about: What one node is made of.
    with: member deletionTimeouts@v1beta1
    fields:
      version: string 1..256 -- The Kubernetes version. It installs nothing, so the root image must match it.
      bootstrap: Bootstrap required -- Where its first-boot data comes from.
      infrastructureRef: ObjectReference required -- Its MicrovmMachine.
      failureDomain: string 1..256 -- The endpoint of the host to run on.
      providerID: string 1..512 -- Copied from the MicrovmMachine, and matched against Nodes.
      minReadySeconds@v1beta2: int32 0.. -- How long it must have been ready to count as available.
      readinessGates: list<ConditionGate> ..32 filled keys=conditionType -- Further conditions that `Ready` waits for.
      taints@v1beta2: list<MachineTaint> 1..64 keys=key,effect -- Taints that Cluster API puts on the node.
      deletion@v1beta2: MachineDeletion 1.. -- How long each step of a deletion may take.
  Bootstrap:
    about: The source of a machine's first-boot data.
    fields:
      configRef: ObjectReference -- The KubeadmConfig from which the data is made.
      dataSecretName: string 0..253 -- The Secret that has the data. It is filled in when there is a `configRef`.
  MachineTaint:
    about: A taint that Cluster API puts on a machine's node.
    fields:
      key: string 1..317 pattern=taintKey required -- What tolerations match.
      value: string 1..63 pattern=labelValue -- What tolerations may also match.
      effect: TaintEffect required -- What it does.
      propagation: TaintPropagation required -- Whether it is restored when someone removes it.
  MachineDeletion:
    about: How long each step of deleting a machine may take.
    with: deletionSeconds
  MachineStatus:
    about: The state of one node.
    with: observed failure@v1beta1
    fields:
      phase: MachinePhase -- How far it is.
      lastUpdated: time -- When the phase last changed.
      bootstrapReady@v1beta1: bool -- Whether its bootstrap Secret exists.
      infrastructureReady@v1beta1: bool -- Whether its MicrovmMachine has been ready.
      initialization@v1beta2: MachineInitialization 1.. -- The first steps that it has passed.
      nodeRef@v1beta1: ObjectReference -- The Node that has its provider id.
      nodeRef@v1beta2: NodeReference -- The Node that has its provider id.
      nodeInfo: NodeInfo -- What that Node says about itself.
      addresses: list<MachineAddress> ..256@v1beta2 atomic@v1beta2 -- Copied from its MicrovmMachine, which has none.
      failureDomain@v1beta2: string 1..256 -- Where its provider says that it runs.
      certificatesExpiryDate: time -- When the certificates of a control-plane machine run out.
      deletion: MachineDeletionStatus -- When each step of its deletion began.
      v1beta2@v1beta1: V1Beta2Conditions -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedFailure -- The fields that are kept only for v1beta1.
  MachineInitialization:
    about: The first steps of a machine. Neither is ever taken back.
    fields:
      bootstrapDataSecretCreated: bool -- Whether its bootstrap Secret exists.
      infrastructureProvisioned: bool -- Whether its MicrovmMachine has been ready.
  NodeReference:
    about: Points to a Node of the workload cluster.
    fields:
      name: string 1..253 pattern=subdomain required -- Its name.
  NodeInfo:
    about: What a node's kubelet reports about its system.
    fields:
      kubeletVersion: string required -- The Kubernetes version that really runs.
      kubeProxyVersion: string required -- The version of kube-proxy, which newer kubelets leave empty.
      containerRuntimeVersion: string required -- The container runtime and its version.
      kernelVersion: string required -- The kernel's release.
      operatingSystem: string required -- The family of the system, such as `linux`.
      osImage: string required -- The distribution.
      architecture: string required -- The CPU architecture.
      machineID: string required -- The id of the installed system.
      systemUUID: string required -- The id of the hardware.
      bootID: string required -- The id of the current boot.
      swap@v1beta2: NodeSwap -- The node's swap space.
  NodeSwap:
    about: The swap space of a node.
    fields:
      capacity: int64 -- Its size in bytes.
  MachineAddress:
    about: An address of a machine.
    fields:
      type: MachineAddressType required -- The sort of address.
      address: string 1..256 required -- The address or name.
  MachineDeletionStatus:
    about: When each step of deleting a machine began.
    fields:
      waitForPreDrainHookStartTime@v1beta2: time -- The start of the wait for pre-drain hooks.
      nodeDrainStartTime: time -- The start of the drain.
      waitForNodeVolumeDetachStartTime: time -- The start of the wait for volumes to detach.
      waitForPreTerminateHookStartTime@v1beta2: time -- The start of the wait for pre-terminate hooks.

  MachineHealthCheckSpec:
    about: Which machines are watched, and when one is replaced.
    with: member
    fields:
      selector: LabelSelector required -- The machines to watch. It cannot be empty.
      unhealthyConditions@v1beta1: list<UnhealthyNodeCondition> ..100 -- The states of a Node that count as unhealthy.
      nodeStartupTimeout@v1beta1: string -- How long a machine may be without a Node, as a Go duration. Zero means for ever.
      maxUnhealthy@v1beta1: intOrString -- With more unhealthy machines than this, none is replaced.
      unhealthyRange@v1beta1: string 1..32 pattern=range -- Machines are replaced only while this many are unhealthy, as in `[1-3]`.
      remediationTemplate@v1beta1: ObjectReference -- Hands unhealthy machines to another controller.
      checks@v1beta2: HealthChecks 1.. -- What counts as unhealthy.
      remediation@v1beta2: HealthRemediation 1.. -- What is done about it.
  HealthChecks:
    about: What makes a machine count as unhealthy.
    fields:
      nodeStartupTimeoutSeconds: int32 0.. -- How long it may be without a Node. Zero means for ever.
      unhealthyNodeConditions: list<UnhealthyNodeCondition> 1..100 atomic -- The states of its Node that count.
      unhealthyMachineConditions: list<UnhealthyMachineCondition> 1..100 atomic -- Its own states that count.
  UnhealthyNodeCondition:
    about: A state of a Node that counts as unhealthy once it has lasted.
    fields:
      type: string 1.. required -- The condition, such as `Ready`.
      status: ConditionStatus unchecked 1.. required -- Its unhealthy status.
      timeout@v1beta1: string required -- How long it must last, as a Go duration.
      timeoutSeconds@v1beta2: int32 0.. required -- How long it must last.
  UnhealthyMachineCondition:
    about: A state of a Machine that counts as unhealthy once it has lasted.
    fields:
      type: string 1..316 pattern=qualifiedName required -- The condition.
      status: ConditionStatus required -- Its unhealthy status.
      timeoutSeconds: int32 0.. required -- How long it must last.
  HealthRemediation:
    about: What is done about unhealthy machines.
    fields:
      triggerIf: RemediationTrigger 1.. -- When anything is done at all.
      templateRef: RemediationTemplateReference -- Hands them to another controller.
  RemediationTrigger:
    about: Holds back replacements while too much of a cluster is unhealthy.
    fields:
      unhealthyLessThanOrEqualTo: intOrString -- With more unhealthy machines than this, none is replaced.
      unhealthyInRange: string 1..32 pattern=range -- Machines are replaced only while this many are unhealthy, as in `[1-3]`.
  RemediationTemplateReference:
    about: Points to the template of another controller's remediation request.
    fields:
      apiVersion: string 1..317 pattern=groupVersion required -- Its group and version.
      kind: string 1..63 pattern=kind required -- Its kind.
      name: string 1..253 pattern=subdomain required -- Its name.
  MachineHealthCheckStatus:
    about: The state of the machines that a health check watches.
    with: observed
    fields:
      expectedMachines: int32 0.. -- How many it watches.
      currentHealthy: int32 0.. -- How many are healthy.
      remediationsAllowed: int32 0.. -- How many more may be replaced.
      targets: list<string 1..253> ..10000 atomic@v1beta2 -- Their names.
      v1beta2@v1beta1: V1Beta2Conditions -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedConditions -- The fields that are kept only for v1beta1.
