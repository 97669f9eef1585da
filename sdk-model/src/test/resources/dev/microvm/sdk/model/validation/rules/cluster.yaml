- expect: template-fixed-value error spec.template.spec.providerID
  trip: {small ~.providerID: "microvm://a.example:9090/X"}
  miss: {small ~.providerID: ""}
- expect: template-fixed-value warning spec.template.spec.networkInterfaces[0].guestMac
  trip: {small ~.networkInterfaces.0.guestMac: 52:54:00:12:34:56, workers spec.replicas: 1}
  miss: {small ~.networkInterfaces.0.guestMac: ""}
- expect: host-duplicate warning spec.placement.staticPool.hosts[1].endpoint
  trip: {pool spec.placement.staticPool.hosts.1.endpoint: "a.example:9090"}
  miss: {pool spec.placement.staticPool.hosts.1.endpoint: "a.example:9091"}
- expect: no-control-plane-host warning spec.placement.staticPool.hosts
  trip: {pool spec.placement.staticPool.hosts.0.controlplaneAllowed: false}
  miss: {pool spec.placement.staticPool.hosts.0.controlplaneAllowed: null}
- expect: failure-domain error spec.template.spec.failureDomain
  says: write a.example:9090
  trip: {workers ~.failureDomain: alpha}
  miss: {workers ~.failureDomain: "a.example:9090"}
- expect: failure-domain warning spec.template.spec.failureDomain
  trip: {workers ~.failureDomain: "c.example:9090"}
  miss: {workers ~.failureDomain: "b.example:9090"}
- expect: duplicate-object error metadata.name
  trip: {again: {apiVersion: v1, kind: ConfigMap, metadata: {name: mesh, namespace: default}}}
  miss: {again: {apiVersion: v1, kind: ConfigMap, metadata: {name: mesh, namespace: other}}}
- expect: reference-kind error spec.template.spec.infrastructureRef.kind
  says: write MicrovmMachineTemplate
  trip: {workers ~.infrastructureRef.kind: MicrovmMachine}
  miss: {workers ~.infrastructureRef.kind: DockerMachineTemplate}
  besides: [reference-missing]
- expect: reference-kind error spec.controlPlaneRef.apiGroup
  version: v1beta2
  trip: {cluster spec.controlPlaneRef.apiGroup: cluster.x-k8s.io}
  miss: {}
- expect: reference-missing warning spec.template.spec.infrastructureRef.name
  says: did you mean lab-small?
  trip: {workers ~.infrastructureRef.name: lab-smal}
  miss: {workers ~.infrastructureRef.name: lab-big}
- expect: reference-missing warning spec.resources[0].name
  says: the one in namespace other does not count
  trip: {mesh metadata.namespace: other}
  miss: {mesh metadata.namespace: default}
- expect: no-owner warning
  trip: {cluster: null}
  miss:
    cluster spec.infrastructureRef: null
    pool metadata.ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: lab, uid: u}]
- expect: resource-set-unused warning spec.clusterSelector
  trip: {cluster metadata.labels.cni: other}
  miss: {cluster metadata.labels.more: other}
- expect: no-cni warning
  trip: {addons: null}
  miss: {addons: null, plane spec.kubeadmConfigSpec.postKubeadmCommands: [kubectl apply -f /cni.yaml]}
- expect: no-cni warning
  trip: {mesh data: {dashboard.yaml: "kind: Deployment"}}
  miss: {mesh data: {agent.yaml: "hostPath: /etc/cni/net.d"}}
- expect: secret-missing warning spec.tlsSecretRef
  trip: {tls: null}
  miss: {tls: null, pool spec.tlsSecretRef: null}
- expect: token-key warning spec.placement.staticPool.hosts[1].endpoint
  says: no key "b.example"
  trip: {tokens stringData: {a.example: hunter2}}
  miss: {tokens stringData: {a.example: hunter2}, tokens data: {b.example: YQ==}}
- expect: token-key warning spec.placement.staticPool.hosts[0].endpoint
  says: IPv6
  trip: {pool spec.placement.staticPool.hosts.0.endpoint: "[2001:db8::1]:9090"}
  miss: {pool spec.placement.staticPool: {hosts: [{endpoint: "[2001:db8::1]:9090"}]}}
- expect: token-whitespace warning stringData[a.example]
  trip: {tokens stringData: {a.example: "hunter2\n", b.example: b}}
  miss: {tokens stringData: {a.example: hunter2 too, b.example: b}}
- expect: tls-keys error data[ca.crt]
  trip: {tls data: {tls.crt: YQ==, tls.key: Yg==}}
  miss: {tls data: {tls.crt: YQ==, tls.key: Yg==}, tls stringData: {ca.crt: c}}
- expect: resource-set-secret-type error type
  trip: {addons spec.resources.0.kind: Secret, mesh kind: Secret, mesh data: {}}
  miss: {addons spec.resources.0.kind: Secret, mesh kind: Secret, mesh data: {a: Y2lsaXVt}, mesh type: addons.cluster.x-k8s.io/resource-set}
- expect: endpoint-missing error spec.controlPlaneEndpoint
  trip: {pool spec.controlPlaneEndpoint: null}
  miss: {pool spec.controlPlaneEndpoint: null, cluster spec.controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}}
- expect: endpoint-incomplete error spec.controlPlaneEndpoint.port
  trip: {pool spec.controlPlaneEndpoint.port: 0}
  miss: {pool spec.controlPlaneEndpoint.port: 443}
  besides: [kube-vip-port]
- expect: endpoint-incomplete error spec.controlPlaneEndpoint.host
  trip: {pool spec.controlPlaneEndpoint.host: "https://api.example"}
  miss: {pool spec.controlPlaneEndpoint.host: api.example}
- expect: endpoint-differs warning spec.controlPlaneEndpoint
  trip: {cluster spec.controlPlaneEndpoint: {host: 192.0.2.25, port: 443}}
  miss: {cluster spec.controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}}
- expect: endpoint-shared error spec.controlPlaneEndpoint
  trip:
    second: &second
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Cluster
      metadata: {name: lab, namespace: other}
      spec: {controlPlaneEndpoint: {host: 192.0.2.25, port: 6443}}
  miss: {second: *second, second spec.controlPlaneEndpoint.host: 192.0.2.26}
- expect: cidr-overlap error spec.clusterNetwork.services.cidrBlocks[0]
  trip: {cluster spec.clusterNetwork.services.cidrBlocks.0: 10.10.255.0/24}
  miss: {cluster spec.clusterNetwork.services.cidrBlocks.0: 10.9.255.0/24}
- expect: address-in-cidr error spec.controlPlaneEndpoint.host
  trip: {cluster spec.clusterNetwork.pods.cidrBlocks.0: 192.0.2.0/27}
  miss: {cluster spec.clusterNetwork.pods.cidrBlocks.0: 192.0.2.0/28}
  besides: [node-mask]
- expect: address-in-cidr warning spec.placement.staticPool.hosts[0].endpoint
  trip: {pool spec.placement.staticPool: {hosts: [{endpoint: "10.11.0.4:9090"}]}}
  miss: {pool spec.placement.staticPool: {hosts: [{endpoint: "10.12.0.4:9090"}]}}
- expect: kube-vip-missing warning spec.kubeadmConfigSpec
  trip: {plane spec.kubeadmConfigSpec.preKubeadmCommands: null}
  miss: {plane spec.kubeadmConfigSpec.preKubeadmCommands: null, pool spec.controlPlaneEndpoint.host: api.example}
- expect: kube-vip-address error spec.kubeadmConfigSpec.preKubeadmCommands[0]
  trip: {pool spec.controlPlaneEndpoint.host: 192.0.2.2}
  miss: {pool spec.controlPlaneEndpoint.host: api.example}
- expect: kube-vip-address error spec.kubeadmConfigSpec.files[0].content
  trip:
    plane spec.kubeadmConfigSpec.files: [{path: /a, content: "name: kube-vip\nenv:\n- name: address\n  value: 192.0.2.2"}]
  miss:
    plane spec.kubeadmConfigSpec.files: [{path: /a, content: "name: kube-vip\nenv:\n- name: address\n  value: 192.0.2.25"}]
- expect: kube-vip-join warning spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.ignorePreflightErrors
  trip: {plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.ignorePreflightErrors: null}
  miss: {plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.ignorePreflightErrors: [all]}
- expect: kube-vip-admin-conf warning spec.version
  trip: {plane spec.kubeadmConfigSpec.preKubeadmCommands: [kube-vip], plane spec.version: v1.29.0}
  miss: {plane spec.kubeadmConfigSpec.preKubeadmCommands: [kube-vip], plane spec.version: v1.28.9, workers ~.version: v1.28.9}
- expect: provider-id error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs
  trip: {join ~: {}}
  miss: {join ~: {preKubeadmCommands: [set-kubelet --provider-id]}}
- expect: provider-id error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs[0].value
  version: v1beta2
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.0.value: "microvm://{{ ds.meta_data.instance_id }}"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.0.value: "microvm://{{ds.meta_data.vm_host}}/{{ds.meta_data.instance_id}}"
- expect: provider-id error spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs.provider-id
  release: v0.4.0
  trip: {}
  miss:
    plane spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.kubeletExtraArgs: &old
      provider-id: "microvm://{{ ds.meta_data.instance_id }}"
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs: *old
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs: *old
  besides: [unknown-field]
- expect: hostname error metadata.name
  says: 'the hostname "lab-workers"'
  trip: {workers metadata.name: lab-workers.eu}
  miss:
    workers metadata.name: lab-workers.eu
    workers spec.machineNamingStrategy.template: "{{ .cluster.name }}-{{ .random }}.{{ .machineSet.name }}"
  besides: [health-check-unused]
- expect: hostname error metadata.name
  trip:
    workers metadata.name: lab-workers.eu
    join ~.joinConfiguration.nodeRegistration.name: "{{ v1.local_hostname }}"
  miss:
    workers metadata.name: lab-workers.eu
    join ~.joinConfiguration.nodeRegistration.name: "{{ ds.meta_data.local_hostname }}"
  besides: [health-check-unused]
- expect: hostname error metadata.name
  trip:
    plane metadata.name: lab.leaders
    cluster spec.controlPlaneRef.name: lab.leaders
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.name: "{{ ds.meta_data.local_hostname }}"
  miss:
    plane metadata.name: lab.leaders
    cluster spec.controlPlaneRef.name: lab.leaders
    plane spec.kubeadmConfigSpec.bootCommands: ["hostnamectl set-hostname {{ ds.meta_data.local_hostname }}"]
- expect: hostname error spec.machineNaming.template
  version: v1beta2
  says: 'the hostname "lab-cp"'
  trip: {plane spec.machineNaming.template: "{{ .cluster.name }}-cp.{{ .random }}"}
  miss: {plane spec.machineNaming.template: "{{ .cluster.name }}-cp-{{ .random }}.example"}
- expect: hostname error spec.infrastructureRef.name
  says: like node.a
  trip:
    one: &one
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: {name: one}
      spec:
        clusterName: lab
        bootstrap: {dataSecretName: data}
        infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: MicrovmMachine, name: node.a}
    two: *one
    two metadata.name: two
    two spec.infrastructureRef.name: node.b
  miss: {one: *one, two: *one, two metadata.name: two, two spec.infrastructureRef.name: other.a}
  besides: [reference-missing]
- expect: hostname warning metadata.name
  before: {workers metadata.name: lab-workers.eu}
  trip: {workers metadata.name: lab-workers.eu}
  miss: {}
- expect: control-plane-size error spec.template.spec.memoryMb
  trip: {big ~.memoryMb: 1699}
  miss: {big ~.memoryMb: 1700, small ~.memoryMb: 1699}
- expect: control-plane-size error spec.template.spec.vcpu
  trip: {big ~.vcpu: 1}
  miss: {big ~.vcpu: 1, plane spec.kubeadmConfigSpec.initConfiguration.nodeRegistration.ignorePreflightErrors: [NumCPU]}
- expect: version-image warning spec.version
  trip: {big ~.rootVolume.image: "registry.example/node:1.33.3"}
  miss: {big ~.rootVolume.image: "registry.example/node:v1.33", small ~.rootVolume.image: "registry.example/node:1.2.0"}
- expect: version-skew warning spec.template.spec.version
  trip: {workers ~.version: v1.34.0}
  miss: {workers ~.version: v1.33.0}
- expect: template-edited warning spec.template.spec
  before: {small ~.kernelCmdline: {}, small ~.rootVolume.readOnly: false}
  trip: {small ~.vcpu: 4}
  miss: {big ~.vcpu: 8, big metadata.name: lab-bigger, plane spec.machineTemplate.infrastructureRef.name: lab-bigger}
- expect: stranded-microvms error spec.infrastructureRef
  before: {}
  trip: {pool: null}
  miss: {health: null}
- expect: stranded-microvms error spec.tlsSecretRef
  before: {}
  trip: {tls: null}
  miss: {tls: null, pool spec.tlsSecretRef: null}
- expect: stranded-microvms warning
  before: {}
  trip: {pool: null, cluster: null}
  miss: {workers: null}
  besides: [health-check-unused]
- expect: duplicate-object warning metadata.name
  trip: "[&a {apiVersion: v1, kind: Namespace, metadata: {name: a}}, *a]"
  miss: "[&a {apiVersion: v1, kind: Namespace, metadata: {generateName: a}}, *a]"
- expect: endpoint-missing warning spec.controlPlaneEndpoint
  trip: {cluster: null, pool spec.controlPlaneEndpoint: null}
  miss: {cluster: null}
  besides: [no-owner, reference-missing, resource-set-unused]
- expect: provider-id warning spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs
  trip: {plane spec.replicas: 1, plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs: null}
  miss: {plane spec.replicas: 1}
- expect: kube-vip-missing warning spec.kubeadmConfigSpec
  trip:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["if [ -f /a ]; then sed -i s/admin.conf/super-admin.conf/ /etc/kubernetes/manifests/kube-vip.yaml; fi"]
  miss:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["sed s/admin.conf/super-admin.conf/ /opt/vip.yaml >/etc/kubernetes/manifests/kube-vip.yaml"]
- expect: kube-vip-admin-conf warning spec.version
  trip:
    plane spec.kubeadmConfigSpec.postKubeadmCommands: [use super-admin.conf]
    plane spec.kubeadmConfigSpec.preKubeadmCommands: [kube-vip manifest pod]
  miss:
    plane spec.kubeadmConfigSpec.postKubeadmCommands: [use super-admin.conf]
    plane spec.kubeadmConfigSpec.preKubeadmCommands: [kube-vip manifest pod, use super-admin.conf]
- expect: cni-range warning data.cni
  says: 10.244.0.0/16, but the cluster's pod range is 10.10.0.0/16
  trip:
    mesh data.cni: 'net-conf.json: {"Network": "10.244.0.0/16"} # flannel'
  miss:
    mesh data.cni: 'net-conf.json: {"Network": "10.0.0.0/8"} # flannel'
- expect: cni-range warning data.cni
  says: Calico
  trip:
    mesh data.cni: "- name: CALICO_IPV4POOL_CIDR\n  value: 192.168.0.0/16"
  miss:
    mesh data.cni: "# - name: CALICO_IPV4POOL_CIDR\n#   value: 192.168.0.0/16"
- expect: cni-range warning data.cni
  says: Cilium
  trip:
    mesh data.cni: "ipam: cluster-pool\ncluster-pool-ipv4-cidr: 10.0.0.0/8"
  miss:
    mesh data.cni: "ipam: kubernetes\ncluster-pool-ipv4-cidr: 10.0.0.0/8"
- expect: pod-range-capacity warning spec.clusterNetwork.pods.cidrBlocks[0]
  says: 8 of the 9
  trip:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/21]
    workers spec.replicas: 5
  miss:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/21]
    workers spec.replicas: 4
- expect: cloud-controller-missing warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.cloud-provider
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.cloud-provider: external
    mesh data.more: "# nothing"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.cloud-provider: external
    mesh data.more: "name: cloud-controller-manager"
- expect: health-check-unused warning spec.selector
  trip:
    health spec.selector.matchLabels: {nodepool: lab-workers}
  miss:
    health spec.selector.matchLabels: {cluster.x-k8s.io/control-plane: ""}
