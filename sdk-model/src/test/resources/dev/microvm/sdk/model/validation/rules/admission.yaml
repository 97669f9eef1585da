- expect: placement-required error spec.placement
  trip: {pool spec.placement: {}}
  miss: {pool spec.placement.staticPool.basicAuthSecret: null}
- expect: name-length error metadata.name
  trip: {workers metadata.name: a234567890123456789012345678901234567890123456789012345678901234}
  miss: {workers metadata.name: a23456789012345678901234567890123456789012345678901234567890.23}
  besides: [health-check-unused]
- expect: cidr-syntax error spec.clusterNetwork.pods.cidrBlocks[0]
  says: "invalid CIDR address: 10.10.0.0"
  trip: {cluster spec.clusterNetwork.pods.cidrBlocks.0: 10.10.0.0}
  miss: {cluster spec.clusterNetwork.pods.cidrBlocks.0: "fd00::/48"}
  besides: [range-family-differs]
- expect: cluster-reference-required error spec
  trip: "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: a}, spec: {paused: true}}"
  miss: "{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: a}, spec: {paused: true}}"
- expect: cluster-reference-removed error spec.controlPlaneRef
  before: {}
  trip: {cluster spec.controlPlaneRef: null}
  miss: {cluster spec.controlPlaneRef.namespace: default}
- expect: reference-namespace error spec.machineTemplate.infrastructureRef.namespace
  trip: {plane metadata.namespace: default, plane spec.machineTemplate.infrastructureRef.namespace: other}
  miss: {plane spec.machineTemplate.infrastructureRef.namespace: default}
- expect: reference-namespace warning spec.infrastructureRef.namespace
  trip: {cluster spec.infrastructureRef.namespace: other}
  miss: {cluster spec.infrastructureRef.namespace: ""}
- expect: resource-set-immutable error spec.strategy
  before: {}
  trip: {addons spec.strategy: Reconcile}
  miss: {addons spec.strategy: ApplyOnce}
- expect: control-plane-replicas error spec.replicas
  says: etcd is stacked
  trip: {plane spec.replicas: 2}
  miss:
    plane spec.replicas: 2
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.external:
      {endpoints: ["https://etcd.example"], caFile: /a, certFile: /b, keyFile: /c}
- expect: control-plane-replicas error spec.replicas
  says: less than or equal to 0
  trip: {plane spec.replicas: 0}
  miss: {plane spec.replicas: null}
- expect: control-plane-template error spec.machineTemplate.infrastructureRef.name
  trip: {plane spec.machineTemplate.infrastructureRef.name: null}
  miss: {plane spec.machineTemplate.infrastructureRef.name: lab-small}
- expect: control-plane-surge error spec.rolloutStrategy.rollingUpdate.maxSurge
  trip: {plane spec.rolloutStrategy.rollingUpdate.maxSurge: 2}
  miss: {plane spec.rolloutStrategy.rollingUpdate.maxSurge: 0}
- expect: control-plane-surge error spec.rollout.strategy.rollingUpdate
  version: v1beta2
  trip: {plane spec.replicas: 1, plane spec.rollout.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}
  miss: {plane spec.replicas: 1, plane spec.rollout.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}
- expect: upgrade-skips-minor error spec.version
  says: from v1.33.4 to v1.35.0
  before: {}
  trip: {plane spec.version: v1.35.0}
  miss: {plane spec.version: v1.34.9, workers ~.version: v1.34.9}
- expect: upgrade-old-registry error spec.version
  before: {plane spec.version: v1.23.5}
  trip: {plane spec.version: v1.24.8}
  miss: {plane spec.version: v1.24.9, workers ~.version: v1.24.9}
- expect: control-plane-immutable error spec.kubeadmConfigSpec.clusterConfiguration.certificatesDir
  before: {}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.certificatesDir: /pki}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.imageRepository: registry.example}
- expect: kubeadm-files error spec.template.spec.files[1].path
  trip: {join ~.files: [{path: /a, content: x}, {path: /a, content: z}]}
  miss: {join ~.files: [{path: /a, content: x}, {path: /b, content: x}]}
- expect: kubeadm-files error spec.template.spec.files[0]
  trip: {join ~.files: [{path: /a, content: hunter2, contentFrom: {secret: {name: lab-tls, key: ca.crt}}}]}
  miss: {join ~.files: [{path: /a, contentFrom: {secret: {name: lab-tls, key: ca.crt}}}]}
- expect: version-syntax error spec.template.spec.version
  trip: {workers ~.version: v1.33}
  miss: {workers ~.version: 1.33.4-rc.1+k}
- expect: selector-mismatch error spec.template.metadata.labels
  says: must match spec.selector "cluster.x-k8s.io/cluster-name=lab,tier=gold"
  trip: {workers spec.selector.matchLabels: {tier: gold}}
  miss: {workers spec.selector.matchLabels: {tier: gold}, workers spec.template.metadata.labels: {tier: gold}}
- expect: selector-empty error spec.clusterSelector
  trip: {addons spec.clusterSelector: {}}
  miss: {addons spec.clusterSelector: {matchExpressions: [{key: cni, operator: Exists}]}}
- expect: cluster-name-immutable error spec.clusterName
  before: {}
  trip: {health spec.clusterName: other}
  miss: {health spec.maxUnhealthy: 40%}
- expect: cluster-names-differ error spec.clusterName
  version: v1beta2
  trip: {workers ~.clusterName: other}
  miss: {workers ~.clusterName: other, workers spec.clusterName: other}
  besides: [reference-missing, health-check-unused]
- expect: rollout-bounds error spec.strategy.rollingUpdate.maxSurge
  trip: {workers spec.strategy.rollingUpdate.maxSurge: "25"}
  miss: {workers spec.strategy.rollingUpdate.maxSurge: 25%}
- expect: rollout-bounds error spec.rollout.strategy.rollingUpdate
  version: v1beta2
  trip: {workers spec.rollout.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}
  miss: {workers spec.rollout.strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}
- expect: bootstrap-required error spec.template.spec.bootstrap
  version: v1beta2
  trip: {workers ~.bootstrap: {}}
  miss: {workers ~.bootstrap: {dataSecretName: mine}}
- expect: startup-timeout error spec.nodeStartupTimeout
  trip: {health spec.nodeStartupTimeout: 29s}
  miss: {health spec.nodeStartupTimeout: 0s}
- expect: startup-timeout error spec.checks.nodeStartupTimeoutSeconds
  version: v1beta2
  trip: {health spec.checks.nodeStartupTimeoutSeconds: 29}
  miss: {health spec.checks.nodeStartupTimeoutSeconds: 30}
- expect: unreadable-value error spec.template.spec.nodeDrainTimeout
  says: 'time: unknown unit "d" in duration "1d"'
  trip: {workers ~.nodeDrainTimeout: 1d}
  miss: {workers ~.nodeDrainTimeout: 24h}
- expect: unreadable-value error spec.nodeStartupTimeout
  says: 'time: invalid duration ""'
  trip: {health spec.nodeStartupTimeout: ""}
  miss: {health spec.nodeStartupTimeout: "0"}
- expect: unreadable-value error spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens[0].token
  version: v1beta2
  trip: {plane spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens: [{token: hunter2.123456789abcdef}]}
  miss: {plane spec.kubeadmConfigSpec.initConfiguration.bootstrapTokens: [{token: hunter.0123456789abcdef}]}
- expect: autoscaler-bounds error metadata.annotations.cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size
  trip:
    workers spec.replicas: null
    workers metadata.annotations: &bounds
      cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"
      cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: many
  miss: {workers metadata.annotations: *bounds}
- expect: reference-namespace error spec.remediationTemplate.namespace
  trip: {health metadata.namespace: default, health spec.remediationTemplate: {name: a, namespace: other}}
  miss: {health spec.remediationTemplate: {name: a}}
- expect: cluster-reference-removed error spec.topology
  before: {cluster spec.topology: {class: small, version: v1.33.4}}
  trip: {}
  miss: {cluster spec.topology: {class: small, version: v1.33.5}}
  besides: [feature-gate]
- expect: certificate-periods error spec.rolloutBefore.certificatesExpiryDays
  trip: {plane spec.rolloutBefore.certificatesExpiryDays: 6}
  miss: {plane spec.rolloutBefore.certificatesExpiryDays: 7}
- expect: certificate-periods error spec.rollout.before.certificatesExpiryDays
  version: v1beta2
  trip:
    plane spec.rollout.before.certificatesExpiryDays: 30
    plane spec.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays: 30
  miss:
    plane spec.rollout.before.certificatesExpiryDays: 29
    plane spec.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays: 30
- expect: certificate-periods error spec.kubeadmConfigSpec.clusterConfiguration.certificateValidityPeriodDays
  version: v1beta2
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration: {certificateValidityPeriodDays: 51, caCertificateValidityPeriodDays: 50}}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration: {certificateValidityPeriodDays: 50, caCertificateValidityPeriodDays: 50}}
- expect: image-tag-syntax error spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: 1.11.3-eks.1}
- expect: image-tag-syntax error spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag
  version: v1beta2
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: latest}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11}
- expect: image-tag-syntax error spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.imageTag
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.imageTag: 3.6.5+a}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.imageTag: latest}
- expect: etcd-two-places error spec.kubeadmConfigSpec.clusterConfiguration.etcd.local
  trip:
    plane spec.kubeadmConfigSpec.clusterConfiguration.etcd:
      local: {}
      external: &external {endpoints: ["https://etcd.example"], caFile: a, certFile: b, keyFile: c}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local: {}}
- expect: kubeadm-timeouts-differ error spec.kubeadmConfigSpec.joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
  version: v1beta2
  trip: {plane spec.kubeadmConfigSpec.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds: 60}
  miss:
    plane spec.kubeadmConfigSpec.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds: 60
    plane spec.kubeadmConfigSpec.joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds: 60
- expect: control-plane-immutable error spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs
  before: {}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs: [{name: a}]}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraArgs: {a: b}}
- expect: control-plane-immutable error spec.kubeadmConfigSpec.clusterConfiguration
  version: v1beta2
  before: {plane spec.kubeadmConfigSpec.clusterConfiguration.imageRepository: registry.example}
  trip: {}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.apiServer.certSANs: [api.example]}
- expect: upgrade-blocked-version error spec.version
  before: {plane spec.version: v1.18.9}
  trip: {plane spec.version: v1.19.0}
  miss: {plane spec.version: v1.19.1, workers ~.version: v1.19.1}
- expect: etcd-moved error spec.kubeadmConfigSpec.clusterConfiguration.etcd.external
  before: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local: {}}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.external: *external}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.dataDir: /etcd}
- expect: etcd-moved error spec.kubeadmConfigSpec.clusterConfiguration.etcd.external
  version: v1beta2
  before: {}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.external: *external}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.dataDir: /etcd}
- expect: coredns-migration error spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag
  says: cannot migrate up to '1.11.1' from '1.11.3'
  before: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11.3}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11.1}
  miss:
    plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11.1
    plane metadata.annotations: {controlplane.cluster.x-k8s.io/skip-coredns: ""}
- expect: coredns-migration error spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag
  before: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.11.3}
  trip: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.12.4}
  miss: {plane spec.kubeadmConfigSpec.clusterConfiguration.dns.imageTag: v1.12.3}
- expect: kubeadm-users error spec.template.spec.users[0]
  trip: {join ~.users: [{name: a, passwd: hunter2, passwdFrom: {secret: {name: lab-tls, key: ca.crt}}}]}
  miss: {join ~.users: [{name: a, passwd: hunter2}]}
- expect: discovery-user error spec.template.spec.joinConfiguration.discovery.file.kubeConfig.user
  trip: {join ~.joinConfiguration.discovery.file: {kubeConfigPath: /a, kubeConfig: {user: {}}}}
  miss: {join ~.joinConfiguration.discovery.file: {kubeConfigPath: /a, kubeConfig: {user: {exec: {command: a}}}}}
- expect: discovery-user error spec.template.spec.joinConfiguration.discovery.file.kubeConfig.user
  version: v1beta2
  trip:
    join ~.joinConfiguration.discovery.file:
      {kubeConfigPath: /a, kubeConfig: {user: {exec: {command: a, args: [hunter2]}, authProvider: {name: b}}}}
  miss: {join ~.joinConfiguration.discovery.file: {kubeConfigPath: /a, kubeConfig: {user: {authProvider: {name: b}}}}}
- expect: disk-layout error spec.template.spec.diskSetup.partitions[0].diskLayout
  version: v1beta2
  trip: {join ~.diskSetup.partitions: [{device: /dev/vdb, diskLayout: [{percentage: 60}, {percentage: 41}]}]}
  miss: {join ~.diskSetup.partitions: [{device: /dev/vdb, diskLayout: [{percentage: 60}, {percentage: 40}]}]}
- expect: version-syntax error spec.template.spec.version
  version: v1beta2
  trip: {workers ~.version: v1.33.4-01}
  miss: {workers ~.version: v1.33.4-0a+01}
- expect: selector-mismatch error spec.selector
  says: values set can't be empty
  trip: {workers spec.selector.matchExpressions: [{key: tier, operator: NotIn}]}
  miss: {workers spec.selector.matchExpressions: [{key: tier, operator: NotIn, values: [gold]}]}
- expect: selector-empty error spec.selector
  says: 'key: Invalid value: "a b"'
  trip: {health spec.selector.matchLabels: {a b: c}}
  miss: {health spec.selector.matchLabels: {a/b: c}}
  besides: [health-check-unused]
- expect: selector-other-cluster error spec.selector
  trip: {health spec.selector.matchLabels: {cluster.x-k8s.io/cluster-name: other}}
  miss: {health spec.selector.matchLabels: {cluster.x-k8s.io/cluster-name: lab}}
- expect: remediation-bounds error spec.maxUnhealthy
  trip: {health spec.maxUnhealthy: "2"}
  miss: {health spec.maxUnhealthy: 2}
- expect: remediation-bounds error spec.remediation.maxInFlight
  version: v1beta2
  trip: {workers spec.remediation.maxInFlight: 1.5%}
  miss: {workers spec.remediation.maxInFlight: 15%}
- expect: template-metadata error spec.machineTemplate.metadata.labels
  trip: {plane spec.machineTemplate.metadata.labels: {a: b c}}
  miss: {plane spec.machineTemplate.metadata.annotations: {a: b c}}
- expect: template-metadata error spec.template.metadata.annotations
  trip: {join spec.template.metadata.annotations: {a b: c}}
  miss: {join spec.template.metadata.annotations: {A/b: c}}
- expect: naming-template error spec.machineNamingStrategy.template
  says: "{{ .random }} is missing"
  trip: {plane spec.machineNamingStrategy.template: "a-{{.random}}"}
  miss: {plane spec.machineNamingStrategy.template: "{{ .kubeadmControlPlane.name }}-{{ .random }}"}
- expect: naming-template error spec.machineNaming.template
  version: v1beta2
  says: no entry for key "machineDeployment"
  trip: {workers spec.machineNaming.template: "{{ .machineDeployment.name }}-{{ .random }}"}
  miss: {workers spec.machineNaming.template: "{{ .machineSet.name }}-{{ .random }}"}
- expect: taint-key error spec.template.spec.taints[0].key
  version: v1beta2
  trip: {workers ~.taints: [{key: node.kubernetes.io/gpu, effect: NoSchedule, propagation: Always}]}
  miss: {workers ~.taints: [{key: node.kubernetes.io/out-of-service, effect: NoSchedule, propagation: Always}]}
  besides: [feature-gate]
- expect: preflight-checks error metadata.annotations.machineset.cluster.x-k8s.io/skip-preflight-checks
  trip: {workers metadata.annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: all}}
  miss: {workers metadata.annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: "All, KubeadmVersionSkew"}}
- expect: feature-gate warning spec.template.spec.format
  says: KubeadmBootstrapFormatIgnition
  trip: {join ~.format: ignition}
  miss: {join ~.format: cloud-config}
- expect: feature-gate warning spec.topology
  says: ClusterTopology
  trip: {cluster spec.topology: {class: small, version: 1.33.4}}
  miss: {}
- expect: feature-gate warning spec.machineTemplate.spec.taints
  version: v1beta2
  says: MachineTaintPropagation
  trip: {plane spec.machineTemplate.spec.taints: [{key: gpu, effect: NoSchedule, propagation: Always}]}
  miss: {plane spec.kubeadmConfigSpec.joinConfiguration.nodeRegistration.taints: [{key: gpu, effect: NoSchedule}]}
