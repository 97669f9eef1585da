# A blueprint file. Try: examples/run validate examples/lab.yaml, then render or create.
apiVersion: microvm.dev/v1
kind: ClusterBlueprint
name: lab
kubernetesVersion: v1.33.4
controlPlaneEndpoint: 192.0.2.25
hosts:
- endpoint: host-a.example:9090
- endpoint: host-b.example:9090
- endpoint: host-c.example:9090
machine:
  rootImage: registry.example/node:1.33.4
  kernelImage: registry.example/kernel:6.1
controlPlaneReplicas: 3
workerPools:
- name: general
  replicas: 2
