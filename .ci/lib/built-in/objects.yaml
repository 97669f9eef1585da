apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}, matchExpressions: [{key: tier, operator: NotIn, values: [cache]}]}
  template:
    metadata: {labels: {app: db}}
    spec:
      volumes: [{name: scratch}, {name: settings, configMap: {name: db}}]
      containers:
      - name: db
        image: registry.example/db:1
        env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        resources: {limits: {cpu: 0.5, memory: 1024Mi}}
        readinessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0}
        securityContext: {allowPrivilegeEscalation: false}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: set}
spec:
  replicas: 0
  selector: {matchLabels: {app: set}}
  template:
    metadata: {labels: {app: set}}
    spec: {containers: [{name: main, image: registry.example/main}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {hostNetwork: false, serviceAccountName: robot, containers: [{name: main, image: "registry.example:5000/main"}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  template:
    metadata: {labels: {app: old}}
    spec: {containers: [{name: main, image: "registry.example/main:latest"}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed}
spec: {podSelector: {}, egress: [{ports: [{port: 53}]}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1.5Gi}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/fast
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: noted}
eventTime: "2026-01-01T00:00:00.000000Z"
action: Look
reason: Seen
note: all is well
type: Normal
reportingController: example.com/looker
reportingInstance: one
regarding: {kind: Pod, name: solo, namespace: shop}
