# A Cluster's topology, which the schemas check and the models hold as Extras.
patterns:
  dnsLabel: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$

groups:
  topologyMachines:
    metadata: TemplateMetadata filled -- Labels and annotations to add to those of the class.
    replicas: int32 -- How many machines to run.
    variables: VariableOverrides filled -- Values that differ from the cluster's.
    taints@v1beta2: list<MachineTaint> 1..64 keys=key,effect -- Taints that Cluster API puts on the nodes.
  topologyWorkers:
    name: string 1..63 pattern=subdomain@v1beta2 required -- The pool's name within the topology.
    class: string 1..256 required -- The sort of pool, among those of the ClusterClass.
    minReadySeconds: int32 0..@v1beta2 -- How long a machine must have been ready to count as available.

shapes:
  Topology:
    about: A cluster as an instance of a ClusterClass.
    fields:
      class@v1beta1: string 1..253 required -- The ClusterClass.
      classNamespace@v1beta1: string 1..63 pattern=dnsLabel -- Its namespace, if that is not the Cluster's.
      classRef@v1beta2: ClassReference required -- The ClusterClass.
      version: string 1..256 required -- The Kubernetes version.
      rolloutAfter@v1beta1: time -- Has no effect.
      controlPlane: ControlPlaneTopology filled -- The control plane's settings.
      workers: WorkersTopology filled -- The worker pools.
      variables: list<TopologyVariable> ..1000 filled keys=name -- Values for the variables of the class.
  ClassReference:
    about: Points to a ClusterClass.
    fields:
      name: string 1..253 pattern=subdomain required -- Its name.
      namespace: string 1..63 pattern=dnsLabel -- Its namespace, if that is not the Cluster's.
  TopologyVariable:
    about: The value of one variable of a ClusterClass.
    fields:
      name: string 1..256 required -- The variable.
      value: any required -- Its value, of the type that the class asks for.
      definitionFrom@v1beta1: string ..256 -- No longer used, and must be empty.
  VariableOverrides:
    about: The variables that have another value in one part of a cluster.
    fields:
      overrides: list<TopologyVariable> ..1000 filled keys=name -- The values.
  ControlPlaneTopology:
    about: The control plane of a topology.
    with: topologyMachines deletionTimeouts@v1beta1
    fields:
      readinessGates: list<ConditionGate> ..32 filled keys=conditionType -- Further conditions that `Ready` waits for.
      machineHealthCheck@v1beta1: TopologyHealthCheck -- Replaces the health check of the class.
      healthCheck@v1beta2: TopologyHealthCheck 1.. -- Replaces the health check of the class.
      deletion@v1beta2: MachineDeletion 1.. -- How long each step of a deletion may take.
      rollout@v1beta2: TopologyRollout 1.. -- When machines are replaced.
  TopologyRollout:
    about: When the control-plane machines of a topology are replaced.
    fields:
      after: time -- Machines made before this time are replaced once it has come.
  WorkersTopology:
    about: The worker pools of a topology.
    fields:
      machineDeployments: list<DeploymentTopology> ..2000 filled keys=name -- The pools that become MachineDeployments.
      machinePools: list<MachinePoolTopology> ..2000 filled keys=name -- The pools that become MachinePools.
  DeploymentTopology:
    about: One MachineDeployment of a topology.
    with: topologyMachines topologyWorkers deletionTimeouts@v1beta1
    fields:
      failureDomain: string 1..256 -- Where its machines run.
      readinessGates: list<ConditionGate> ..32 filled keys=conditionType -- Further conditions that `Ready` waits for.
      machineHealthCheck@v1beta1: TopologyHealthCheck -- Replaces the health check of the class.
      healthCheck@v1beta2: DeploymentHealthCheck 1.. -- Replaces the health check of the class.
      strategy@v1beta1: DeploymentStrategy -- How machines are replaced.
      rollout@v1beta2: DeploymentRollout 1.. -- When and how machines are replaced.
      deletion@v1beta2: DeploymentDeletion 1.. -- Which machines go first, and how long that may take.
  DeploymentDeletion:
    about: How a MachineDeployment of a topology shrinks.
    with: deletionSeconds
    fields:
      order: DeletionOrder -- Which machines go first.
  MachinePoolTopology:
    about: One MachinePool of a topology.
    with: topologyMachines topologyWorkers deletionTimeouts@v1beta1
    fields:
      failureDomains: list<string 1..256> ..100 whole -- Where its machines may run.
      deletion@v1beta2: MachineDeletion 1.. -- How long each step of a deletion may take.
  TopologyHealthCheck:
    about: The health check of one part of a topology.
    fields:
      enable@v1beta1: bool -- Whether there is one.
      unhealthyConditions@v1beta1: list<UnhealthyNodeCondition> ..100 -- The states of a Node that count as unhealthy.
      nodeStartupTimeout@v1beta1: string -- How long a machine may be without a Node, as a Go duration. Zero means for ever.
      maxUnhealthy@v1beta1: intOrString -- With more unhealthy machines than this, none is replaced.
      unhealthyRange@v1beta1: string 1..32 pattern=range -- Machines are replaced only while this many are unhealthy, as in `[1-3]`.
      remediationTemplate@v1beta1: ObjectReference -- Hands unhealthy machines to another controller.
      enabled@v1beta2: bool -- Whether there is one.
      checks@v1beta2: HealthChecks 1.. -- What counts as unhealthy.
      remediation@v1beta2: HealthRemediation 1.. -- What is done about it.
  DeploymentHealthCheck:
    about: The health check of a topology's MachineDeployment.
    fields:
      enabled: bool -- Whether there is one.
      checks: HealthChecks 1.. -- What counts as unhealthy.
      remediation: DeploymentHealthRemediation 1.. -- What is done about it.
  DeploymentHealthRemediation:
    about: What is done about the unhealthy machines of a topology's MachineDeployment.
    fields:
      triggerIf: RemediationTrigger 1.. -- When anything is done at all.
      templateRef: RemediationTemplateReference -- Hands them to another controller.
      maxInFlight: intOrString -- How many may be replaced at once.
