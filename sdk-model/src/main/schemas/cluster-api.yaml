# Cluster API's kinds. Each edition is an API version with a model of its own: v1beta1 follows release 1.10.5, and
# v1beta2 follows 1.14.0. The shapes are in the cluster-api-*.yaml files beside this one.
package: capi
editions: v1beta1 v1beta2
include: cluster-api-shared.yaml cluster-api-cluster.yaml cluster-api-machines.yaml cluster-api-kubeadm.yaml
  cluster-api-kubeadm-parts.yaml cluster-api-topology.yaml

kinds:
  Cluster:
    about: One workload cluster. It owns every other object of that cluster, so deleting it removes them in a safe order.
    group: cluster.x-k8s.io
    shortNames: cl
    categories: cluster-api
    columns@v1beta1:
      - ClusterClass | string | .spec.topology.class
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.topology.version
    columns@v1beta2:
      - ClusterClass | string | .spec.topology.classRef.name
      - Available | string | .status.conditions[?(@.type=="Available")].status
      - CP Desired | integer | .status.controlPlane.desiredReplicas
      - CP Current | integer | .status.controlPlane.replicas | 10
      - CP Ready | integer | .status.controlPlane.readyReplicas | 10
      - CP Available | integer | .status.controlPlane.availableReplicas
      - CP Up-to-date | integer | .status.controlPlane.upToDateReplicas
      - W Desired | integer | .status.workers.desiredReplicas
      - W Current | integer | .status.workers.replicas | 10
      - W Ready | integer | .status.workers.readyReplicas | 10
      - W Available | integer | .status.workers.availableReplicas
      - W Up-to-date | integer | .status.workers.upToDateReplicas
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.topology.version
    fields:
      spec: ClusterSpec filled required@v1beta2 -- What is wanted.
      status: ClusterStatus filled -- What Cluster API last saw.
  KubeadmControlPlane:
    about: The control-plane machines of a cluster, which are added, replaced and removed one at a time.
    group: controlplane.cluster.x-k8s.io
    shortNames: kcp
    categories: cluster-api
    scale: true
    columns@v1beta1:
      - Cluster | string | .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      - Initialized | boolean | .status.initialized
      - API Server Available | boolean | .status.ready
      - Desired | integer | .spec.replicas | 10
      - Replicas | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Updated | integer | .status.updatedReplicas
      - Unavailable | integer | .status.unavailableReplicas
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.version
    columns@v1beta2:
      - Cluster | string | .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      - Available | string | .status.conditions[?(@.type=="Available")].status
      - Desired | integer | .spec.replicas
      - Current | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Available | integer | .status.availableReplicas
      - Up-to-date | integer | .status.upToDateReplicas
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Initialized | boolean | .status.initialization.controlPlaneInitialized
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.version
    fields:
      spec: KubeadmControlPlaneSpec required@v1beta2 -- What is wanted.
      status: KubeadmControlPlaneStatus filled -- What Cluster API last saw.
  MachineDeployment:
    about: A pool of worker machines, which it rolls over to a new MachineSet when its template changes.
    group: cluster.x-k8s.io
    shortNames: md
    categories: cluster-api
    scale: true
    columns@v1beta1:
      - Cluster | string | .spec.clusterName
      - Desired | integer | .spec.replicas | 10
      - Replicas | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Updated | integer | .status.updatedReplicas
      - Unavailable | integer | .status.unavailableReplicas
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.template.spec.version
    columns@v1beta2:
      - Cluster | string | .spec.clusterName
      - Available | string | .status.conditions[?(@.type=="Available")].status
      - Desired | integer | .spec.replicas
      - Current | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Available | integer | .status.availableReplicas
      - Up-to-date | integer | .status.upToDateReplicas
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.template.spec.version
    fields:
      spec: MachineDeploymentSpec required@v1beta2 -- What is wanted.
      status: MachineDeploymentStatus filled -- What Cluster API last saw.
  MachineSet:
    about: A number of identical worker machines. A MachineDeployment makes one for each revision of its template.
    group: cluster.x-k8s.io
    shortNames: ms
    categories: cluster-api
    scale: true
    columns@v1beta1:
      - Cluster | string | .spec.clusterName
      - Desired | integer | .spec.replicas | 10
      - Replicas | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Available | integer | .status.availableReplicas
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.template.spec.version
    columns@v1beta2:
      - Cluster | string | .spec.clusterName
      - Desired | integer | .spec.replicas
      - Current | integer | .status.replicas
      - Ready | integer | .status.readyReplicas
      - Available | integer | .status.availableReplicas
      - Up-to-date | integer | .status.upToDateReplicas
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.template.spec.version
    fields:
      spec: MachineSetSpec required@v1beta2 -- What is wanted.
      status: MachineSetStatus filled -- What Cluster API last saw.
  Machine:
    about: One node of a cluster. It ties a MicrovmMachine to the bootstrap data that makes it join.
    group: cluster.x-k8s.io
    shortNames: ma
    categories: cluster-api
    columns@v1beta1:
      - Cluster | string | .spec.clusterName
      - NodeName | string | .status.nodeRef.name
      - ProviderID | string | .spec.providerID
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.version
    columns@v1beta2:
      - Cluster | string | .spec.clusterName
      - Node Name | string | .status.nodeRef.name
      - Provider ID | string | .spec.providerID | 10
      - Failure domain | string | .status.failureDomain
      - Ready | string | .status.conditions[?(@.type=="Ready")].status
      - Available | string | .status.conditions[?(@.type=="Available")].status
      - Up-to-date | string | .status.conditions[?(@.type=="UpToDate")].status
      - Internal-IP | string | .status.addresses[?(@.type=="InternalIP")].address | 10
      - External-IP | string | .status.addresses[?(@.type=="ExternalIP")].address | 10
      - OS-Image | string | .status.nodeInfo.osImage | 10
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Phase | string | .status.phase
      - Age | date | .metadata.creationTimestamp
      - Version | string | .spec.version
    fields:
      spec: MachineSpec required@v1beta2 -- What is wanted.
      status: MachineStatus filled -- What Cluster API last saw.
  MachineHealthCheck:
    about: Has machines replaced once their nodes have been unhealthy for too long.
    group: cluster.x-k8s.io
    shortNames: mhc mhcs
    categories: cluster-api
    columns@v1beta1:
      - Cluster | string | .spec.clusterName
      - ExpectedMachines | integer | .status.expectedMachines
      - MaxUnhealthy | string | .spec.maxUnhealthy
      - CurrentHealthy | integer | .status.currentHealthy
      - Age | date | .metadata.creationTimestamp
    columns@v1beta2:
      - Cluster | string | .spec.clusterName
      - Replicas | integer | .status.expectedMachines
      - Healthy | integer | .status.currentHealthy
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Age | date | .metadata.creationTimestamp
    fields:
      spec: MachineHealthCheckSpec required@v1beta2 -- What is wanted.
      status: MachineHealthCheckStatus filled -- What Cluster API last saw.
  KubeadmConfig:
    about: How one machine runs kubeadm. Cluster API turns it into that machine's bootstrap Secret.
    group: bootstrap.cluster.x-k8s.io
    categories: cluster-api
    columns@v1beta1:
      - Cluster | string | .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      - Age | date | .metadata.creationTimestamp
    columns@v1beta2:
      - Cluster | string | .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Data secret created | string | .status.initialization.dataSecretCreated
      - Age | date | .metadata.creationTimestamp
    fields:
      spec: KubeadmConfigSpec filled -- What is wanted.
      status: KubeadmConfigStatus filled -- What Cluster API last saw.
  KubeadmConfigTemplate:
    about: The pattern for the KubeadmConfigs of a worker pool.
    group: bootstrap.cluster.x-k8s.io
    categories: cluster-api
    columns@v1beta1:
      - Age | date | .metadata.creationTimestamp
    columns@v1beta2:
      - ClusterClass | string | .metadata.ownerReferences[?(@.kind=="ClusterClass")].name
      - Cluster | string | .metadata.ownerReferences[?(@.kind=="Cluster")].name
      - Age | date | .metadata.creationTimestamp
    fields:
      spec: KubeadmConfigTemplateSpec -- What is wanted.
  ClusterResourceSet:
    about: Applies manifests, such as a CNI, to the clusters of its namespace that it selects.
    group: addons.cluster.x-k8s.io
    categories: cluster-api
    columns@v1beta1:
      - Age | date | .metadata.creationTimestamp
    columns@v1beta2:
      - Applied | string | .status.conditions[?(@.type=="ResourcesApplied")].status
      - Paused | string | .status.conditions[?(@.type=="Paused")].status | 10
      - Age | date | .metadata.creationTimestamp
    fields:
      spec: ClusterResourceSetSpec required@v1beta2 -- What is wanted.
      status: ClusterResourceSetStatus filled -- What Cluster API last saw.
