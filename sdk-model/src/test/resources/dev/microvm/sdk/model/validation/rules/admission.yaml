- expect: placement-required error spec.placement
  trip: {pool spec.placement: {}}
  miss: {pool spec.placement.staticPool.basicAuthSecret: null}
- expect: name-length error metadata.name
  trip: {workers metadata.name: a234567890123456789012345678901234567890123456789012345678901234}
  miss: {workers metadata.name: a23456789012345678901234567890123456789012345678901234567890.23}
- expect: cidr-syntax error spec.clusterNetwork.pods.cidrBlocks[0]
  says: "invalid CIDR address: 10.10.0.0"
  trip: {cluster spec.clusterNetwork.pods.cidrBlocks.0: 10.10.0.0}
  miss: {cluster spec.clusterNetwork.pods.cidrBlocks.0: "fd00::/48"}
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
      {endpoints: ["https://etcd.example"], caFile: a, certFile: b, keyFile: c}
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
  besides: [reference-missing]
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
