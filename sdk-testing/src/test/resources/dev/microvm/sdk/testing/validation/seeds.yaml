# Valid documents of the kinds that a blueprint does not render, for mutating. ${API} is Cluster API's version, and
# ${GROUP} is how a reference of that version names the provider's group.
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmMachine
metadata:
  name: one
  labels: {example.com/tier: gold}
  annotations: {note: text}
  finalizers: [example.com/keep]
  ownerReferences:
  - {apiVersion: v1, kind: ConfigMap, name: owner, uid: 5c0e, controller: true}
spec:
  vcpu: 2
  memoryMb: 2048
  kernel: {image: "registry.example/kernel:6.1", filename: vmlinux}
  kernelCmdline: {console: ttyS0}
  initrd: {image: "registry.example/initrd:1", filename: initrd}
  rootVolume: {id: root, image: "registry.example/node:1", readOnly: false}
  volumes:
  - {id: data, image: "registry.example/data:1", mountPoint: /data}
  networkInterfaces:
  - {guestDeviceName: eth1, type: tap, guestMac: "52:54:00:12:34:56", address: 192.0.2.7/24}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: MicrovmCluster
metadata: {generateName: pool-}
spec:
  controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}
  microvmProxy: {endpoint: "http://proxy.example:3128"}
  placement:
    staticPool:
      hosts:
      - {name: a, endpoint: "a.example:9090", controlplaneAllowed: true}
      - {endpoint: "b.example:9090"}
status: {ready: true}
---
apiVersion: cluster.x-k8s.io/${API}
kind: Machine
metadata: {name: one}
spec:
  clusterName: lab
  version: v1.33.4
  bootstrap: {dataSecretName: data}
  infrastructureRef: {${GROUP}, kind: MicrovmMachine, name: one}
---
apiVersion: cluster.x-k8s.io/${API}
kind: MachineSet
metadata: {name: some}
spec:
  clusterName: lab
  replicas: 2
  selector:
    matchExpressions: [{key: tier, operator: In, values: [gold]}]
  template:
    metadata: {labels: {tier: gold}}
    spec:
      clusterName: lab
      bootstrap: {dataSecretName: data}
      infrastructureRef: {${GROUP}, kind: MicrovmMachineTemplate, name: some}
---
apiVersion: cluster.x-k8s.io/${API}
kind: MachineHealthCheck
metadata: {name: some}
spec:
  clusterName: lab
  selector: {matchLabels: {tier: gold}}
---
apiVersion: bootstrap.cluster.x-k8s.io/${API}
kind: KubeadmConfig
metadata: {name: one}
spec:
  format: cloud-config
  files:
  - {path: /a, contentFrom: {secret: {name: a, key: b}}, encoding: base64}
  users:
  - {name: root, sshAuthorizedKeys: [ssh-ed25519 AAAA]}
  clusterConfiguration:
    apiServer: {certSANs: [api.example]}
  joinConfiguration:
    nodeRegistration:
      taints: [{key: a, effect: NoSchedule}]
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: YQ==}
stringData: {tls.key: b}
---
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {tier: gold}}
