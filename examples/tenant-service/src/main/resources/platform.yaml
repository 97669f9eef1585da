# What every tenant's cluster shares. The service replaces the name, the endpoint, the version and the root image.
apiVersion: microvm.dev/v1
kind: ClusterBlueprint
name: platform
kubernetesVersion: v1.33.4
controlPlaneEndpoint: 192.0.2.1
hosts:
  - endpoint: host-a.example:9090
  - endpoint: host-b.example:9090
machine:
  rootImage: registry.example/node:1.33.4
  kernelImage: registry.example/kernel:6.1.102
addons:
  - name: cni
    yaml: |
      # A real platform has its CNI's manifests here.
      apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-flannel
