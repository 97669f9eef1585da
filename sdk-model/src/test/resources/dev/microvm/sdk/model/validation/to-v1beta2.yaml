# The edits that turn lab.yaml into v1beta2.
cluster apiVersion: cluster.x-k8s.io/v1beta2
cluster spec.infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmCluster, name: lab}
cluster spec.controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: lab-leaders}
plane apiVersion: controlplane.cluster.x-k8s.io/v1beta2
plane spec.machineTemplate:
  spec:
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachineTemplate, name: lab-big}
plane spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs: &arguments
- {name: provider-id, value: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"}
plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs: *arguments
workers apiVersion: cluster.x-k8s.io/v1beta2
workers spec.template.spec.bootstrap.configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: lab-join}
workers spec.template.spec.infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: MicrovmMachineTemplate, name: lab-small}
join apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
join spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs: *arguments
health apiVersion: cluster.x-k8s.io/v1beta2
addons apiVersion: addons.cluster.x-k8s.io/v1beta2
