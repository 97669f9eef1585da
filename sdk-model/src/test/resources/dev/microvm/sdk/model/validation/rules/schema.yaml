- expect: unknown-kind error apiVersion
  says: use infrastructure.cluster.x-k8s.io/v1alpha1
  trip: {small apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2}
  miss: {health apiVersion: cluster.x-k8s.io/v1beta2}
- expect: unknown-kind error kind
  says: did you mean ConfigMap?
  trip: "{apiVersion: v1, kind: Configmap, metadata: {name: a}}"
  miss: "{apiVersion: cluster.x-k8s.io/v1beta1, kind: ClusterClass, metadata: {name: a}}"
  besides: [no-schema]
- expect: no-schema warning
  trip: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}"
  miss: "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}"
- expect: unknown-field error spec.placement.staticPool.hosts[0].controlPlaneAllowed
  says: did you mean controlplaneAllowed?
  trip: {pool spec.placement.staticPool.hosts.0.controlPlaneAllowed: true}
  miss: {pool spec.placement.staticPool.hosts.0.controlplaneAllowed: null}
- expect: unknown-field error spec.sshPublicKey
  says: provider release v0.6.0 replaced it with sshPublicKeys
  trip: {pool spec.sshPublicKey: ssh-ed25519 AAAA}
  miss: {pool spec.sshPublicKeys: [{user: root, authorizedKeys: [ssh-ed25519 AAAA]}]}
- expect: unknown-field error spec.template.spec.provider
  says: needs provider release v0.9.0
  release: v0.8.0
  trip: {small ~.provider: firecracker}
  miss: {small ~.labels: {a: b}}
- expect: unknown-field error spec.template.spec.additionalVolumes
  says: did you mean volumes?
  trip: {small ~.additionalVolumes: []}
  miss: {small ~.volumes: []}
- expect: unknown-field error spec.hosts
  says: remove it
  trip: {pool spec.hosts: []}
  miss: {pool metadata.labels: {hosts: two}}
- expect: unknown-field error spec.template.spec.filename
  says: check the indentation
  trip: {small ~.filename: vmlinux}
  miss: {small ~.kernel.filename: boot/vmlinux}
- expect: unknown-field error spec.rolloutStrategy
  says: belongs to v1beta1
  version: v1beta2
  trip: {plane spec.rolloutStrategy: {type: RollingUpdate}}
  miss: {plane spec.rollout.strategy: {type: RollingUpdate}}
- expect: required-field error spec.template.spec.kernel
  trip: {small ~.kernel: null}
  miss: {small ~.volumes: null}
- expect: required-field error metadata.name
  trip: "{apiVersion: v1, kind: ConfigMap}"
  miss: "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
- expect: wrong-type error spec.version
  says: put it in quotes
  trip: {plane spec.version: 1.33}
  miss: {plane spec.version: 1.33.4}
- expect: wrong-type error metadata.labels.cni
  says: put it in quotes
  trip: {cluster metadata.labels.cni: no}
  miss: {cluster metadata.labels.spare: "no"}
- expect: invalid-value error spec.template.spec.memoryMb
  says: 1023 is not allowed
  trip: {small ~.memoryMb: 1023}
  miss: {small ~.memoryMb: 1024}
- expect: invalid-value error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs
  says: name must be unique
  version: v1beta2
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.1: {name: provider-id, value: other}
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.1: {name: v, value: "2"}
- expect: cel-not-run warning spec
  besides: [no-schema]
  trip:
    crd: &crd
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: racks.acme.example}
      spec:
        group: acme.example
        scope: Cluster
        names: {kind: Rack, plural: racks}
        versions:
        - name: v1
          served: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties: {slots: {type: integer}}
                  x-kubernetes-validations: [{rule: noSuchFunction(self.slots)}]
    rack: &rack {apiVersion: acme.example/v1, kind: Rack, metadata: {name: a}, spec: {slots: 1}}
  miss:
    crd: *crd
    crd spec.versions.0.schema.openAPIV3Schema.properties.spec.x-kubernetes-validations.0.rule: self.slots > 0
    rack: *rack
- expect: blueprint error patches[0]
  trip: |
    {apiVersion: microvm.dev/v1, kind: ClusterBlueprint, name: lab, kubernetesVersion: v1.33.4,
     controlPlaneEndpoint: 192.0.2.25, hosts: [{endpoint: "a.example:9090"}],
     machine: {rootImage: "registry.example/node:1", kernelImage: "registry.example/kernel:1"},
     patches: [{kind: Cluster, name: other, changes: {spec: {paused: true}}}]}
  miss: |
    {apiVersion: microvm.dev/v1, kind: ClusterBlueprint, name: lab, kubernetesVersion: v1.33.4,
     controlPlaneEndpoint: 192.0.2.25, hosts: [{endpoint: "a.example:9090"}],
     machine: {rootImage: "registry.example/node:1", kernelImage: "registry.example/kernel:1"},
     patches: [{kind: Cluster, name: lab, changes: {spec: {paused: true}}}]}
  besides: [no-cni]
# The webhooks' defaults come first. They cure each of these near misses.
- expect: required-field error spec.clusterName
  trip: {workers spec.clusterName: null}
  miss: {workers spec.selector: null}
- expect: required-field error spec.version
  version: v1beta2
  trip: {plane spec.version: null}
  miss: {plane spec.rollout.strategy.rollingUpdate.maxSurge: 1}
- expect: invalid-value error spec.template.spec.failureDomain
  trip: {workers ~.failureDomain: ""}
  miss: {join ~.joinConfiguration.nodeRegistration.criSocket: ""}
- expect: invalid-value error spec.kubeadmConfigSpec.files
  version: v1beta2
  trip: {plane spec.kubeadmConfigSpec.files: []}
  miss: {plane spec.rollout.before: {}}
# What the models hold as Extras has a schema too.
- expect: unknown-field error spec.template.spec.ntp.enable
  says: did you mean enabled?
  trip: {join ~.ntp.enable: true}
  miss: {join ~.ntp.enabled: true}
- expect: unknown-field error spec.topology.className
  trip: {cluster spec.topology: {className: small, version: v1.33.4}}
  miss: {cluster spec.topology: {class: small, version: v1.33.4, variables: [{name: a, value: {any: [thing]}}]}}
  besides: [feature-gate]
- expect: invalid-value error spec.template.spec.diskSetup.partitions[0]
  version: v1beta2
  says: exactly one of the fields
  trip: {join ~.diskSetup.partitions: [{device: /dev/vdb}]}
  miss: {join ~.diskSetup.partitions: [{device: /dev/vdb, layout: false}]}
- expect: invalid-value error spec.template.spec.diskSetup.partitions[0].diskLayout[0].partitionType
  version: v1beta2
  trip: {join ~.diskSetup.partitions: [{device: /dev/vdb, diskLayout: [{percentage: 9, partitionType: Swap}]}]}
  miss: {join ~.diskSetup.partitions: [{device: /dev/vdb, diskLayout: [{percentage: 9, partitionType: LinuxSwap}]}]}
- expect: invalid-value error spec.checks.unhealthyMachineConditions[0].type
  version: v1beta2
  trip: {health spec.checks.unhealthyMachineConditions: [{type: Ready, status: "False", timeoutSeconds: 60}]}
  miss: {health spec.checks.unhealthyMachineConditions: [{type: NodeReady, status: "False", timeoutSeconds: 60}]}
