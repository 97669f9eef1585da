# A cluster with nothing wrong. The cases in rules/ refer to each document by the word in its "role" annotation.
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: lab
  labels: {cni: mesh}
  annotations: {role: cluster}
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.10.0.0/16]
    services:
      cidrBlocks: [10.11.0.0/16]
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmCluster, name: lab}
  controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: lab-leaders}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmCluster
metadata:
  name: lab
  annotations: {role: pool}
spec:
  controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}
  tlsSecretRef: lab-tls
  placement:
    staticPool:
      basicAuthSecret: lab-tokens
      hosts:
      - name: alpha
        endpoint: a.example:9090
        controlplaneAllowed: true
      - endpoint: b.example:9090
        controlplaneAllowed: false
---
apiVersion: v1
kind: Secret
metadata:
  name: lab-tokens
  annotations: {role: tokens}
stringData: {a.example: hunter2, b.example: hunter2}
---
apiVersion: v1
kind: Secret
metadata:
  name: lab-tls
  annotations: {role: tls}
data: {tls.crt: YQ==, tls.key: Yg==, ca.crt: Yw==}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: lab-leaders
  annotations: {role: plane}
spec:
  replicas: 3
  version: v1.33.4
  machineTemplate:
    infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachineTemplate, name: lab-big}
  kubeadmConfigSpec:
    initConfiguration:
      nodeRegistration:
        kubeletExtraArgs: &arguments
          provider-id: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"
    joinConfiguration:
      nodeRegistration:
        ignorePreflightErrors: [DirAvailable--etc-kubernetes-manifests]
        kubeletExtraArgs:
          <<: *arguments
    preKubeadmCommands:
    - kube-vip manifest pod --address 192.0.2.25 --k8sConfigPath /etc/kubernetes/super-admin.conf
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachineTemplate
metadata:
  name: lab-big
  annotations: {role: big}
spec:
  template:
    spec:
      vcpu: 4
      memoryMb: 4096
      kernel: {image: registry.example/kernel:6.1.2, filename: vmlinux}
      rootVolume: {id: root, image: registry.example/node:stable}
      networkInterfaces:
      - {guestDeviceName: eth1, type: tap}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: lab-workers
  annotations: {role: workers}
spec:
  clusterName: lab
  replicas: 2
  selector: {}
  template:
    spec:
      clusterName: lab
      version: v1.33.4
      bootstrap:
        configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate, name: lab-join}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachineTemplate, name: lab-small}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachineTemplate
metadata:
  name: lab-small
  annotations: {role: small}
spec:
  template:
    spec:
      vcpu: 2
      memoryMb: 2048
      kernel:
        image: registry.example/kernel:6.1.2
        filename: vmlinux
      rootVolume:
        id: root
        image: registry.example/node:stable
      volumes:
      - id: modules
        image: registry.example/modules:6.1.2
        mountPoint: /lib/modules/6.1.2
      networkInterfaces:
      - guestDeviceName: eth1
        type: tap
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  name: lab-join
  annotations: {role: join}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            provider-id: "microvm://{{ ds.meta_data.vm_host }}/{{ ds.meta_data.instance_id }}"
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: lab
  annotations: {role: health}
spec:
  clusterName: lab
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: lab-workers}
---
apiVersion: addons.cluster.x-k8s.io/v1beta1
kind: ClusterResourceSet
metadata:
  name: mesh
  annotations: {role: addons}
spec:
  clusterSelector:
    matchLabels: {cni: mesh}
  resources:
  - {kind: ConfigMap, name: mesh}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: mesh
  annotations: {role: mesh}
data:
  mesh.yaml: "# a CNI"
