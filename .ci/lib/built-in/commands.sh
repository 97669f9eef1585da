#!/usr/bin/env bash
# Runs kubectl and helm against the server in KUBECONFIG, and prints each command with its output and exit status.
# What a server chooses freely, such as a time or an address, is masked. So are a null field and a deprecated annotation,
# which the fake does not write.
set -u
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export KUBECACHEDIR=$work/cache HELM_CACHE_HOME=$work HELM_CONFIG_HOME=$work HELM_DATA_HOME=$work

mask() {
  sed -E 's/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/UID/g; s/20[0-9]{2}-[0-9-]{5}T[0-9:]{8}Z/TIME/g
    s/\b10\.[0-9]+\.[0-9]+\.[0-9]+/ADDRESS/g; s/\b3[0-2][0-9]{3}\b/PORT/g; s/ +[0-9]+s( |$)/ AGE\1/
    /resourceVersion|^CreationTimestamp|^LAST DEPLOYED|: null$|deprecated.daemonset/d' | awk 1
}

# Usage: run PROGRAM ARGUMENT...
run() {
  local shown=${*//$work/.}
  echo "\$ ${shown//$token/TOKEN}"
  "$@" 2>&1 | mask | ${filter:-cat}
  echo "exit ${PIPESTATUS[0]}"
}
token=none
k() { run kubectl -n shop "$@"; }
show() { k get -o yaml "$@"; }
sorted() { filter=sort k "$@"; }
status() { k patch "$1" --subresource status --type merge -p "{\"status\":$2}"; }

# Defaults, from protobuf and from JSON.
k create namespace shop
k create deployment web --image registry.example/web:1 --port 8080
k create service clusterip inner --tcp 80:8080
k create service nodeport outer --tcp 80
k create service externalname far --external-name far.example
k expose deployment web --port 80 --type LoadBalancer
k create job once --image registry.example/job:1 -- true
k create cronjob nightly --image registry.example/job:1 --schedule '0 3 * * *'
k create ingress door --rule 'shop.example/*=web:80'
k create poddisruptionbudget web --selector app=web --min-available 1
k create quota small --hard pods=10,memory=2048Mi
k create priorityclass urgent --value 1000
k create serviceaccount robot
k autoscale deployment web --max 4
k run solo --image registry.example/solo --labels app=web
k apply -f objects.yaml
for object in deployment/web service/{inner,outer,far,web} job/once cronjob/nightly ingress/door pdb/web quota/small \
  priorityclass/urgent hpa/web statefulset/db replicaset/set daemonset/agent rc/old networkpolicy/closed storageclass/fast \
  events.events.k8s.io/noted event/noted; do
  show "$object"
done
k get pvc data -o 'jsonpath={.status.phase} {.spec.volumeMode} {.spec.resources.requests.storage} [{.spec.storageClassName}]'
k get pod solo -o 'jsonpath={.status.phase} {.status.qosClass} {.spec.restartPolicy} {.spec.containers[0].imagePullPolicy}'
k get deployments
k describe deployment web
k get all -o name

# Changes.
k scale deployment web --replicas 3
k scale statefulset/db replicaset/set rc/old --replicas 2
for object in deployment/web statefulset/db rc/old; do show --subresource scale "$object"; done
k set image deployment/web web=registry.example/web:2
k set env deployment/web MODE=fast
k patch deployment web -p '{"spec":{"template":{"spec":{"containers":[{"name":"side","image":"registry.example/side:1"}]}}}}'
k rollout pause deployment web
k rollout resume deployment web
status deployment/web '{"observedGeneration":7,"replicas":3,"updatedReplicas":3,"readyReplicas":3,"availableReplicas":3}'
k rollout status deployment web --timeout 10s
show deployment/web
k apply --server-side --force-conflicts -f objects.yaml -l '!none' -o name
k patch service outer -p '{"spec":{"type":"ClusterIP"}}'
show service/outer

# Refusals.
bad() { k patch "$1" --type merge -p "$2"; }
bad deployment/web '{"spec":{"replicas":-1}}'
bad deployment/web '{"spec":{"replica":2}}'
bad deployment/web '{"spec":{"template":{"spec":{"restartPolicy":"Never"}}}}'
bad deployment/web '{"spec":{"template":{"spec":{"containers":[]}}}}'
bad deployment/web '{"spec":{"template":{"spec":{"containers":[{"name":"web"}]}}}}'
bad service/inner '{"spec":{"ports":[{"port":70000,"targetPort":80}]}}'
bad service/inner '{"spec":{"ports":[]}}'
bad hpa/web '{"spec":{"minReplicas":9}}'
k create service clusterip 1st --tcp 80
k create -f - <<<'{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"typo"},"spec":{"replica":1}}'
filter='grep -o field.not.declared' k apply --server-side -f - <<<'{"apiVersion":"v1","kind":"Service","metadata":{"name":"typo"},"spec":{"port":1}}'

# Eviction.
evict() { k create --raw /api/v1/namespaces/shop/pods/solo/eviction -f - <<<'{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":"solo"}}'; }
status pod/solo '{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}'
status pdb/web '{"observedGeneration":1,"currentHealthy":1,"desiredHealthy":1,"expectedPods":1}'
evict
status pdb/web '{"disruptionsAllowed":1}'
evict
k get pdb web -o 'jsonpath={.status.disruptionsAllowed}'
k get pod solo

# A signing request.
openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout "$work/key" -subj /CN=ada 2>/dev/null >"$work/request"
k create -f - <<END
{"apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequest", "metadata": {"name": "ada"},
 "spec": {"request": "$(base64 -w0 "$work/request")", "signerName": "example.com/people", "usages": ["client auth"]}}
END
k certificate approve ada
k get csr ada -o 'jsonpath={.spec.username} {.status.conditions[0].type}'

# RBAC.
ada() { k --as ada "$@"; }
k create configmap one
k create configmap two
k create role reader --verb get,list --resource configmaps,pods/log
k create role only-one --verb get,list,patch --resource configmaps --resource-name one
k create role scaler --verb get,patch --resource deployments,deployments/scale
k create role patcher --verb patch --resource configmaps
k create role granter --verb create --resource roles,rolebindings
k create rolebinding ada-reads --role reader --user ada
k create rolebinding ada-grants --role granter --user ada
k create rolebinding team-scales --role scaler --group team
k create rolebinding robot --role only-one --serviceaccount shop:robot
k create rolebinding pat --role patcher --user pat
k create rolebinding dangling --role missing --user bob
show role/reader rolebinding/robot rolebinding/team-scales
ada get configmaps -o name
ada get configmaps -n default
ada get configmaps --all-namespaces
ada delete configmap one
ada get secrets
ada get nodes
ada get namespace shop
ada get --raw /metrics
ada scale deployment web --replicas 1
ada --as-group team scale deployment web --replicas 1
ada --as-group team delete deployment web
ada create role lesser --verb get --resource configmaps
ada create role greater --verb get,delete --resource secrets,configmaps
ada create rolebinding share --role reader --user bob
ada create rolebinding grab --role scaler --user ada
k --as bob get secrets
k --as pat apply --server-side -f - <<<'{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"new"}}'
filter='grep -o cannot.*' bad rolebinding/pat '{"roleRef":{"name":"reader"}}'
ada auth can-i list configmaps
ada auth can-i get pods --subresource log
ada auth can-i delete configmaps
ada auth can-i get /healthz
ada auth whoami
sorted --as ada auth can-i --list
k --as system:serviceaccount:shop:robot auth whoami
k create -o 'jsonpath={.status}' -f - <<<'{"apiVersion":"authorization.k8s.io/v1","kind":"SubjectAccessReview",
  "spec":{"user":"ada","resourceAttributes":{"namespace":"shop","verb":"list","resource":"configmaps"}}}' --validate=false
for role in cluster-admin system:aggregate-to-{view,edit,admin} system:auth-delegator; do
  k create clusterrolebinding "for-$role" --clusterrole "$role" --user "$role"
  filter=sort run kubectl --as "$role" auth can-i --list
done

token=$(kubectl -n shop create token robot)
robot() { k --token "$token" "$@"; }
robot auth whoami -o 'jsonpath={.status.userInfo.username} {.status.userInfo.groups}'
robot get configmap one -o name
robot get configmap two
robot get configmaps
robot get configmaps --field-selector metadata.name=one -o name
robot --as ada get configmaps
k create token robot --duration 1m
k create token nobody

# helm. No controller runs, so the test writes the status for which --wait waits.
h() { run helm -n site "$@"; }
image() { run kubectl -n site get deployment site -o 'jsonpath={.spec.template.spec.containers[0].image} {.metadata.generation}'; }
h install site chart --create-namespace
h upgrade site chart --set tag=2
image
h rollback site 1
image
filter='grep -o UPGRADE.FAILED' h upgrade site chart --set tag=3 --wait --timeout 2s
h upgrade site chart --set tag=4 --wait --timeout 60s >"$work/wait" &
kubectl -n site wait deployment site --for 'jsonpath={.metadata.generation}=5' --timeout 60s >/dev/null
kubectl -n site patch deployment site --subresource status --type merge -p '{"status":{"observedGeneration":5,"replicas":1,
  "updatedReplicas":1,"readyReplicas":1,"availableReplicas":1,"conditions":[{"type":"Available","status":"True"},
  {"type":"Progressing","status":"True","reason":"NewReplicaSetAvailable"}]}}'
wait
cat "$work/wait"
h uninstall site --wait
run kubectl -n site get deployments,services,ingresses,hpa
