# What the API server knows about its Go types, and the official client's models do not say.

# A field that is absent gets this value.
defaults:
  ConfigMapVolumeSource: {defaultMode: 420}
  Container: &container {resources: {}, terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  ContainerPort: {protocol: TCP}
  CronJobSpec: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}
  DaemonSetSpec: {revisionHistoryLimit: 10, updateStrategy: {}}
  DaemonSetUpdateStrategy: {type: RollingUpdate}
  DeploymentSpec: {progressDeadlineSeconds: 600, replicas: 1, revisionHistoryLimit: 10, strategy: {}}
  DeploymentStrategy: {type: RollingUpdate}
  DownwardAPIVolumeSource: {defaultMode: 420}
  EndpointPort: {protocol: TCP}
  EphemeralContainer: *container
  HorizontalPodAutoscalerSpec:
    minReplicas: 1
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
  HTTPGetAction: {path: /, scheme: HTTP}
  IngressStatus: {loadBalancer: {}}
  JobTemplateSpec: {metadata: {}}
  MutatingWebhook:
    {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, reinvocationPolicy: Never, timeoutSeconds: 10}
  NetworkPolicyPort: {protocol: TCP}
  NetworkPolicySpec: {podSelector: {}}
  ObjectFieldSelector: {apiVersion: v1}
  PersistentVolumeClaimSpec: {resources: {}, volumeMode: Filesystem}
  PersistentVolumeClaimStatus: {phase: Pending}
  PersistentVolumeSpec: {persistentVolumeReclaimPolicy: Retain, volumeMode: Filesystem}
  PersistentVolumeStatus: {phase: Pending}
  PodDisruptionBudgetStatus: {currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0}
  PodSpec:
    {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}
  PodTemplateSpec: {metadata: {}, spec: {}}
  Probe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
  ProjectedVolumeSource: {defaultMode: 420}
  ReplicaSetSpec: {replicas: 1}
  ReplicationControllerSpec: {replicas: 1}
  RoleRef: {apiGroup: rbac.authorization.k8s.io}
  RollingUpdateDaemonSet: {maxSurge: 0, maxUnavailable: 1}
  RollingUpdateDeployment: {maxSurge: 25%, maxUnavailable: 25%}
  RollingUpdateStatefulSetStrategy: {partition: 0}
  RuleWithOperations: {scope: "*"}
  SecretVolumeSource: {defaultMode: 420}
  ServiceAccountTokenProjection: {expirationSeconds: 3600}
  ServicePort: {protocol: TCP}
  ServiceSpec: {sessionAffinity: None, type: ClusterIP}
  ServiceStatus: {loadBalancer: {}}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  StatefulSetSpec:
    persistentVolumeClaimRetentionPolicy: {}
    podManagementPolicy: OrderedReady
    replicas: 1
    revisionHistoryLimit: 10
    serviceName: ""
    updateStrategy: {type: RollingUpdate, rollingUpdate: {}}
  StatefulSetStatus: {availableReplicas: 0}
  StatefulSetUpdateStrategy: {type: RollingUpdate}
  StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
  TokenRequestSpec: {expirationSeconds: 3600}
  ValidatingWebhook: {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}

# Patches merge a list of this name by these fields of its items. Every list named "conditions" is merged by "type".
mergeKeys:
  Container: {env: [name], ports: [containerPort, protocol], volumeDevices: [devicePath], volumeMounts: [mountPath]}
  MutatingWebhookConfiguration: {webhooks: [name]}
  NodeStatus: {addresses: [type]}
  PodSpec:
    containers: [name]
    ephemeralContainers: [name]
    hostAliases: [ip]
    imagePullSecrets: [name]
    initContainers: [name]
    resourceClaims: [name]
    schedulingGates: [name]
    topologySpreadConstraints: [topologyKey, whenUnsatisfiable]
    volumes: [name]
  PodStatus: {hostIPs: [ip], podIPs: [ip]}
  ServiceAccount: {secrets: [name]}
  ServiceSpec: {ports: [port, protocol]}
  ValidatingWebhookConfiguration: {webhooks: [name]}

# Server-side apply owns and replaces a value of these types, or in these fields, as a whole.
atomic:
  [ConfigMapKeySelector, LabelSelector, LocalObjectReference, NodeSelector, ObjectFieldSelector, ObjectReference, PodSpec.nodeSelector,
   ReplicationControllerSpec.selector, ResourceFieldSelector, RoleRef, SecretKeySelector, ServiceSpec.selector]

# Go holds a number or a flag of these names by value, so zero means absent. So does every one in a status. The others are pointers.
zeroIsAbsent:
  [deprecatedCount, failureThreshold, globalDefault, healthCheckNodePort, hostIPC, hostNetwork, hostPID, hostPort, initialDelaySeconds,
   minReadySeconds, nodePort, number, paused, periodSeconds, publishNotReadyAddresses, readOnly, stdin, stdinOnce, successThreshold,
   timeoutSeconds, tty, unschedulable]

# Go holds a string of these names by pointer, so an empty one stays.
emptyIsKept: [storageClassName, volumeAttributesClassName]
