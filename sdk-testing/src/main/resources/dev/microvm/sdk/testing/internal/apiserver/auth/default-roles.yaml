# The rules of the default ClusterRoles that are meant for users and their programs, as of Kubernetes 1.34.
# Each entry gives its verbs on the resources of each group.

cluster-admin:
- {verbs: ["*"], groups: {"*": ["*"]}}
- {verbs: ["*"], urls: ["*"]}

system:public-info-viewer:
- {verbs: [get], urls: [/healthz, /livez, /readyz, /version, /version/]}

system:discovery:
- {verbs: [get], urls: [/api, /api/*, /apis, /apis/*, /healthz, /livez, /openapi, /openapi/*, /readyz, /version, /version/]}

system:basic-user:
- verbs: [create]
  groups:
    authorization.k8s.io: [selfsubjectaccessreviews, selfsubjectrulesreviews]
    authentication.k8s.io: [selfsubjectreviews]

system:auth-delegator:
- {verbs: [create], groups: {authentication.k8s.io: [tokenreviews], authorization.k8s.io: [subjectaccessreviews]}}

system:aggregate-to-view:
- verbs: [get, list, watch]
  groups:
    "": [bindings, configmaps, endpoints, events, limitranges, namespaces, namespaces/status, persistentvolumeclaims,
         persistentvolumeclaims/status, pods, pods/log, pods/status, replicationcontrollers, replicationcontrollers/scale,
         replicationcontrollers/status, resourcequotas, resourcequotas/status, serviceaccounts, services, services/status]
    apps: [controllerrevisions, daemonsets, daemonsets/status, deployments, deployments/scale, deployments/status, replicasets,
           replicasets/scale, replicasets/status, statefulsets, statefulsets/scale, statefulsets/status]
    autoscaling: [horizontalpodautoscalers, horizontalpodautoscalers/status]
    batch: [cronjobs, cronjobs/status, jobs, jobs/status]
    discovery.k8s.io: [endpointslices]
    extensions: [daemonsets, daemonsets/status, deployments, deployments/scale, deployments/status, ingresses, ingresses/status,
                 networkpolicies, replicasets, replicasets/scale, replicasets/status, replicationcontrollers/scale]
    networking.k8s.io: [ingresses, ingresses/status, networkpolicies]
    policy: [poddisruptionbudgets, poddisruptionbudgets/status]
    resource.k8s.io: [resourceclaims, resourceclaims/status, resourceclaimtemplates]

system:aggregate-to-edit:
- {verbs: [get, list, watch], groups: {"": [pods/attach, pods/exec, pods/portforward, pods/proxy, secrets, services/proxy]}}
- {verbs: [create, delete, deletecollection, get, list, patch, update, watch], groups: {coordination.k8s.io: [leases]}}
- {verbs: [impersonate], groups: {"": [serviceaccounts]}}
- {verbs: [create], groups: {"": [pods/eviction, serviceaccounts/token]}}
- verbs: [create, delete, deletecollection, patch, update]
  groups:
    "": [configmaps, events, persistentvolumeclaims, pods, pods/attach, pods/exec, pods/portforward, pods/proxy, replicationcontrollers,
         replicationcontrollers/scale, secrets, serviceaccounts, services, services/proxy]
    apps: [daemonsets, deployments, deployments/rollback, deployments/scale, replicasets, replicasets/scale, statefulsets,
           statefulsets/scale]
    autoscaling: [horizontalpodautoscalers]
    batch: [cronjobs, jobs]
    extensions: [daemonsets, deployments, deployments/rollback, deployments/scale, ingresses, networkpolicies, replicasets,
                 replicasets/scale, replicationcontrollers/scale]
    networking.k8s.io: [ingresses, networkpolicies]
    policy: [poddisruptionbudgets]
    resource.k8s.io: [resourceclaims, resourceclaimtemplates]

system:aggregate-to-admin:
- {verbs: [create], groups: {authorization.k8s.io: [localsubjectaccessreviews]}}
- verbs: [create, delete, deletecollection, get, list, patch, update, watch]
  groups: {rbac.authorization.k8s.io: [rolebindings, roles]}

# These three get their rules by aggregation.
view: []
edit: []
admin: []
