- expect: bootstrap-format warning spec.template.spec.format
  besides: [feature-gate]
  trip:
    join ~.format: ignition
    small ~.kernelCmdline: {}
  miss:
    join ~.format: ignition
    small ~.kernelCmdline: {ignition.config.url: "http://169.254.169.254/latest/user-data"}
- expect: jinja-syntax error spec.template.spec.preKubeadmCommands[0]
  says: "between {% raw %} and {% endraw %}"
  trip:
    join ~.preKubeadmCommands: ["docker ps --format '{{.Names}}'"]
  miss:
    join ~.preKubeadmCommands: ["docker ps --format '{% raw %}{{.Names}}{% endraw %}'"]
- expect: jinja-syntax error spec.template.spec.preKubeadmCommands[0]
  says: comment
  trip:
    join ~.preKubeadmCommands: ["echo ${#disks[@]}"]
  miss:
    join ~.preKubeadmCommands: ["echo {# why #}"]
- expect: jinja-syntax error spec.template.spec.preKubeadmCommands[0]
  says: backslash
  trip:
    join ~.preKubeadmCommands: ['echo {{ ds.meta_data["vm_host"] }}']
  miss:
    join ~.preKubeadmCommands: ["echo {{ ds.meta_data['vm_host'] }}"]
- expect: jinja-syntax error spec.template.spec.preKubeadmCommands[0]
  says: endif
  trip:
    join ~.preKubeadmCommands: ["{% if v1.distro == 'debian' %}a"]
  miss:
    join ~.preKubeadmCommands: ["{% if v1.distro == 'debian' %}a", "{% endif %}"]
- expect: jinja-syntax error spec.template.spec.preKubeadmCommands[0]
  says: quote
  trip:
    join ~.preKubeadmCommands: ["{{ v1.distro | quote }}"]
  miss:
    join ~.preKubeadmCommands: ["{{ v1.distro | upper }}"]
- expect: jinja-syntax error spec.template.spec.files[0].content
  trip:
    join ~.files: [{path: /a, content: "{{ $labels.job }}"}]
  miss:
    join ~.files: [{path: /a, encoding: base64, content: e3sgJGxhYmVscy5qb2IgfX0=}]
- expect: jinja-syntax error spec.template.spec.files[0].contentFrom
  besides: [token-key]
  trip:
    join ~.files: [{path: /a, contentFrom: {secret: {name: lab-tokens, key: text}}}]
    tokens stringData.text: "{{ x | hunter2 }}"
  miss:
    join ~.files: [{path: /a, contentFrom: {secret: {name: lab-tokens, key: text}}}]
    tokens stringData.text: hunter2
- expect: jinja-variable error spec.template.spec.preKubeadmCommands[0]
  says: ds.metadata
  trip:
    join ~.preKubeadmCommands: ["{{ ds.metadata.vm_host }}"]
  miss:
    join ~.preKubeadmCommands: ["{{ ds.meta_data.vm_host }}"]
- expect: jinja-variable error spec.template.spec.preKubeadmCommands[0]
  trip:
    join ~.preKubeadmCommands: ["{{ ds.meta_data.local-hostname }}"]
  miss:
    join ~.preKubeadmCommands: ["{{ local_hostname }}"]
- expect: jinja-variable warning spec.template.spec.preKubeadmCommands[0]
  says: CI_MISSING_JINJA_VAR
  trip:
    join ~.preKubeadmCommands: ["echo {{ name }}"]
  miss:
    join ~.preKubeadmCommands: ["{% set name = 1 %}{{ name }}"]
- expect: jinja-variable error spec.template.spec.joinConfiguration.nodeRegistration.name
  says: local_hostname
  trip:
    join ~.joinConfiguration.nodeRegistration.name: "{{ ds.meta_data.hostname }}"
  miss:
    join ~.joinConfiguration.nodeRegistration.name: "{{ ds.meta_data.local_hostname }}"
- expect: cloud-config-yaml error spec.template.spec.files[0].content
  says: Base64
  trip:
    join ~.files: [{path: /a, content: "  one\ntwo"}]
  miss:
    join ~.files: [{path: /a, content: "  one\n  two"}]
- expect: cloud-config-yaml error spec.template.spec.files[0].content
  trip:
    join ~.files: [{path: /a, content: "\e[1m"}]
  miss:
    join ~.files: [{path: /a, content: "grüße"}]
- expect: cloud-config-yaml error spec.template.spec.users[0].sudo
  trip:
    join ~.users: [{name: a, sudo: "ALL=(ALL) NOPASSWD: ALL"}]
  miss:
    join ~.users: [{name: a, sudo: "ALL=(ALL) NOPASSWD:ALL", sshAuthorizedKeys: ["ssh-ed25519 AAAA a: b"]}]
- expect: file-encoding error spec.template.spec.files[0].content
  trip:
    join ~.files: [{path: /a, encoding: base64, content: YQ}]
  miss:
    join ~.files: [{path: /a, encoding: base64, content: "YQ\n==\n"}]
- expect: file-encoding error spec.template.spec.files[0].content
  says: not compressed
  trip:
    join ~.files: [{path: /a, encoding: gzip+base64, content: YQ==}]
  miss:
    join ~.files: [{path: /a, encoding: gzip+base64, content: H4sIAAAAAAAAA0sEAEO+t+gBAAAA}]
- expect: file-encoding error spec.template.spec.files[0].content
  says: gzip+base64
  trip:
    join ~.files: [{path: /a, encoding: gzip, content: a}]
  miss:
    join ~.files: [{path: /a, content: a}]
- expect: file-encoding warning spec.template.spec.files[0].content
  trip:
    join ~.files: [{path: /a, encoding: base64, content: "one: hunter2 is"}]
  miss:
    join ~.files: [{path: /a, encoding: base64, content: "YWJj YWJj"}]
- expect: file-attributes warning spec.template.spec.files[0].path
  trip:
    join ~.files: [{path: ~/a, content: a}]
  miss:
    join ~.files: [{path: /root/a, content: a}]
- expect: file-attributes warning spec.template.spec.files[0].permissions
  trip:
    join ~.files: [{path: /a, content: a, permissions: rw-------}]
  miss:
    join ~.files: [{path: /a, content: a, permissions: "600"}]
- expect: file-attributes warning spec.template.spec.files[0].owner
  trip:
    join ~.users: [{name: ops}]
    join ~.files: [{path: /a, content: a, owner: "ops:ops"}]
  miss:
    join ~.users: [{name: ops}]
    join ~.files: [{path: /a, content: a, owner: "root:root"}]
- expect: range-families error spec.clusterNetwork.pods.cidrBlocks[1]
  trip:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/16, 10.12.0.0/16]
  miss:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/16, "fd00::/56"]
- expect: range-families error spec.kubeadmConfigSpec.clusterConfiguration.networking.podSubnet
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.networking.podSubnet: "10.10.0.0/16, fd00::/56"
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.networking.podSubnet: "10.10.0.0/16,fd00::/56"
- expect: range-size error spec.clusterNetwork.services.cidrBlocks[0]
  trip:
    cluster spec.clusterNetwork.services.cidrBlocks: [10.11.0.0/29]
  miss:
    cluster spec.clusterNetwork.services.cidrBlocks: [10.11.0.0/28]
- expect: range-size error spec.clusterNetwork.services.cidrBlocks[0]
  trip:
    cluster spec.clusterNetwork.services.cidrBlocks: [172.16.0.0/11]
  miss:
    cluster spec.clusterNetwork.services.cidrBlocks: [172.16.0.0/12]
- expect: node-mask error spec.clusterNetwork.pods.cidrBlocks[0]
  says: /8 to /24
  trip:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/25]
  miss:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/21]
- expect: node-mask error spec.clusterNetwork.pods.cidrBlocks[0]
  version: v1beta2
  trip:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/25]
    plane spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraArgs: [{name: node-cidr-mask-size, value: "28"}]
  miss:
    cluster spec.clusterNetwork.pods.cidrBlocks: [10.10.0.0/25]
    plane spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraArgs: [{name: node-cidr-mask-size-ipv4, value: "28"}]
- expect: range-family-differs warning spec.clusterNetwork.services.cidrBlocks[0]
  trip:
    cluster spec.clusterNetwork.services.cidrBlocks: ["fd00::/112", 10.11.0.0/16]
  miss:
    cluster spec.clusterNetwork.services.cidrBlocks: [10.11.0.0/16, "fd00::/112"]
- expect: dns-domain error spec.clusterNetwork.serviceDomain
  trip:
    cluster spec.clusterNetwork.serviceDomain: cluster.local.
  miss:
    cluster spec.clusterNetwork.serviceDomain: cluster.local
- expect: node-name error spec.template.spec.joinConfiguration.nodeRegistration.name
  trip:
    join ~.joinConfiguration.nodeRegistration.name: node_1
  miss:
    join ~.joinConfiguration.nodeRegistration.name: Node-1
- expect: certificate-name error spec.kubeadmConfigSpec.clusterConfiguration.apiServer.certSANs[0]
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.certSANs: ["https://api.example"]
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.certSANs: ["*.example", "fd00::1"]
- expect: api-endpoint error spec.kubeadmConfigSpec.clusterConfiguration.controlPlaneEndpoint
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.controlPlaneEndpoint: "https://api.example:6443"
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.controlPlaneEndpoint: "api.example:6443"
- expect: api-endpoint error spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.advertiseAddress
  trip:
    plane spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.advertiseAddress: eth1
  miss:
    plane spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.advertiseAddress: 192.0.2.7
- expect: bootstrap-token error spec.template.spec.joinConfiguration.discovery.bootstrapToken.token
  trip:
    join ~.joinConfiguration.discovery.bootstrapToken.token: hunter2
  miss:
    join ~.joinConfiguration.discovery.bootstrapToken.token: abcdef.0123456789abcdef
- expect: bootstrap-token error spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens[0].groups[0]
  trip:
    plane spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens: [{token: abcdef.0123456789abcdef, groups: [admins]}]
  miss:
    plane spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens: [{token: abcdef.0123456789abcdef, groups: ["system:bootstrappers:a"]}]
- expect: kubeadm-path error spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.dataDir
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.dataDir: var/etcd
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.dataDir: /var/etcd
- expect: etcd-endpoint error spec.kubeadmConfigSpec.clusterConfiguration.etcd.external.endpoints[0]
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.external: {endpoints: ["http://etcd.example:2379"], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.external: {endpoints: ["https://etcd.example:2379"], caFile: /e/ca, certFile: /e/crt, keyFile: /e/key}
- expect: image-repository error spec.kubeadmConfigSpec.clusterConfiguration.imageRepository
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.imageRepository: registry.example/k8s/
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.imageRepository: "registry.example:5000/k8s"
- expect: preflight-all error spec.template.spec.joinConfiguration.nodeRegistration.ignorePreflightErrors
  trip:
    join ~.joinConfiguration.nodeRegistration.ignorePreflightErrors: [all, Swap]
  miss:
    join ~.joinConfiguration.nodeRegistration.ignorePreflightErrors: [Mem, Swap]
- expect: argument-name error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.--max-pods
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.--max-pods: "9"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.--max-pods: null
- expect: argument-version error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime
  says: gone by 1.29
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: null
- expect: argument-version error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.keep-terminated-pod-volumes
  besides: [version-skew]
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.keep-terminated-pod-volumes: "true"
    workers ~.version: v1.99.0
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.keep-terminated-pod-volumes: "true"
    workers ~.version: v1.30.3
- expect: argument-version warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime
  besides: [version-skew]
  says: may exit
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
    workers ~.version: v1.27.0
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
    workers ~.version: v1.25.3
- expect: argument-version warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime
  before: {join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote}
  besides: [template-edited]
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: null
- expect: argument-version warning spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime
  trip:
    plane spec.replicas: 1
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
  miss:
    plane spec.replicas: 1
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: null
- expect: argument-version error spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime
  before: {plane spec.replicas: 1}
  trip:
    plane spec.replicas: 1
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: remote
  miss:
    plane spec.replicas: 1
    plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.kubeletExtraArgs.container-runtime: null
- expect: argument-version error spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs[0].value
  version: v1beta2
  says: kube-apiserver
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs: [{name: insecure-port, value: "0"}]
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs: [{name: profiling, value: "false"}]
- expect: argument-unknown warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pod
  says: did you mean max-pods?
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pod: "9"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pod: null
- expect: argument-unknown warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates
  says: did you mean NodeSwap?
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: NodeSwop=true
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: NodeSwap=true
- expect: argument-value error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: many
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: "0x10"
- expect: argument-value error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.eviction-hard
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.eviction-hard: memory.available=100Mi
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.eviction-hard: memory.available<100Mi
- expect: argument-value error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.kube-reserved
  says: spaces
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.kube-reserved: "cpu=1, memory=1Gi"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.kube-reserved: "cpu=1,memory=1Gi"
- expect: argument-value error spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraArgs.cluster-signing-duration
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraArgs.cluster-signing-duration: 30d
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraArgs.cluster-signing-duration: 720h
- expect: argument-value warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods
  says: unless the command
  trip:
    join ~.preKubeadmCommands: ["sed -i s/PODS/9/ /run/kubeadm/kubeadm-join-config.yaml"]
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: PODS
  miss:
    join ~.preKubeadmCommands: ["sed -i s/PODS/9/ /run/kubeadm/kubeadm-join-config.yaml"]
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: $PODS
- expect: argument-value warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods
  besides: [version-skew]
  trip:
    workers ~.version: v1.99.0
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: many
  miss:
    workers ~.version: v1.99.0
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.max-pods: "9"
- expect: feature-gate-version error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates
  says: TTLAfterFinished
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: "NodeSwap=true,TTLAfterFinished=true"
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: NodeSwap=true
- expect: feature-gate-version warning spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates
  says: new by 1.34
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: EnvFiles=true
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.feature-gates: null
- expect: feature-gate-version error spec.kubeadmConfigSpec.clusterConfiguration.featureGates.NodeSwap
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.featureGates: {NodeSwap: true}
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.featureGates: {RootlessControlPlane: true}
- expect: node-label error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels
  says: Machine's labels
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels: node-role.kubernetes.io/worker=
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels: node.kubernetes.io/worker=
- expect: node-label error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels: a=b/c
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.node-labels: "a={{ v1.distro }}"
- expect: node-taint error spec.template.spec.joinConfiguration.nodeRegistration.taints[0]
  trip:
    join ~.joinConfiguration.nodeRegistration.taints: [{key: gpu, effect: NoShedule}]
  miss:
    join ~.joinConfiguration.nodeRegistration.taints: [{key: gpu, effect: NoSchedule}]
- expect: node-taint warning spec.template.spec.joinConfiguration.nodeRegistration.taints[0]
  trip:
    join ~.joinConfiguration.nodeRegistration.taints: [{key: gpu, effect: ""}]
  miss:
    join ~.joinConfiguration.nodeRegistration.taints: [{key: gpu, effect: NoExecute}]
- expect: node-taint error spec.template.spec.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints
  trip:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints: gpu
  miss:
    join ~.joinConfiguration.nodeRegistration.kubeletExtraArgs.register-with-taints: "gpu=yes:NoExecute"
- expect: component-mount error spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes[0].name
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes: [{name: audit_log, hostPath: /a, mountPath: /a}]
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes: [{name: audit-log, hostPath: /a, mountPath: /a}]
- expect: argument-path error spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-policy-file
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes: [{name: a, hostPath: /etc/audit, mountPath: /etc/audit/}]
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-policy-file: /etc/audit.yaml
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraVolumes: [{name: a, hostPath: /etc/audit, mountPath: /etc/audit/}]
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-policy-file: /etc/audit/policy.yaml
- expect: argument-path warning spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-log-path
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-log-path: /var/log/audit.log
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.audit-log-path: "-"
- expect: component-mount warning spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraVolumes[0].pathType
  trip:
    plane spec.kubeadmConfigSpec.initConfiguration.patches.directory: /p
    plane spec.kubeadmConfigSpec.joinConfiguration.patches.directory: /p
    plane spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraVolumes: [{name: a, hostPath: /a, mountPath: /a, pathType: Dir}]
  miss:
    plane spec.kubeadmConfigSpec.initConfiguration.patches.directory: /p
    plane spec.kubeadmConfigSpec.joinConfiguration.patches.directory: /p
    plane spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraVolumes: [{name: a, hostPath: /a, mountPath: /a, pathType: Directory}]
- expect: kube-vip-interface warning spec.kubeadmConfigSpec.preKubeadmCommands[0]
  says: "[eth1]"
  trip:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["kube-vip manifest pod --address 192.0.2.25 --interface eth0 --k8sConfigPath /etc/kubernetes/super-admin.conf"]
  miss:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["kube-vip manifest pod --address 192.0.2.25 --interface eth1 --k8sConfigPath /etc/kubernetes/super-admin.conf"]
- expect: kube-vip-port error spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.bindPort
  trip:
    pool spec.controlPlaneEndpoint.port: 443
    plane spec.kubeadmConfigSpec.joinConfiguration.controlPlane.localAPIEndpoint.bindPort: 443
    plane spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.bindPort: null
  miss:
    pool spec.controlPlaneEndpoint.port: 443
    plane spec.kubeadmConfigSpec.joinConfiguration.controlPlane.localAPIEndpoint.bindPort: 443
    plane spec.kubeadmConfigSpec.initConfiguration.localAPIEndpoint.bindPort: 443
- expect: kube-vip-port warning spec.kubeadmConfigSpec.preKubeadmCommands[0]
  trip:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["kube-vip manifest pod --address 192.0.2.25 --port 443 --k8sConfigPath /etc/kubernetes/super-admin.conf"]
  miss:
    plane spec.kubeadmConfigSpec.preKubeadmCommands: ["kube-vip manifest pod --address 192.0.2.25 --port 6443 --k8sConfigPath /etc/kubernetes/super-admin.conf"]
- expect: bootstrap-size error spec.template.spec
  provider: firecracker
  trip:
    join ~.preKubeadmCommands: &large [&part "echo xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part, *part]
  miss:
    join ~.preKubeadmCommands: *large
    small ~.provider: cloudhypervisor
  besides: [cloudhypervisor-socket]
- expect: bootstrap-size warning spec.template.spec
  trip:
    join ~.preKubeadmCommands: *large
  miss:
    join ~.preKubeadmCommands: *large
    small ~.provider: cloudhypervisor
  besides: [cloudhypervisor-socket]
