# The microVM provider's kinds. One model holds the fields of every release; each release gets CRDs of its own.
package: infra.v1alpha1
version: v1alpha1
editions: v0.4.0 v0.5.0 v0.5.1 v0.6.0 v0.7.0 v0.8.0 v0.9.0 v0.10.0 v0.10.1
contract: v1beta1

kinds:
  MicrovmCluster:
    about: The hosts of one cluster, and how to reach them. A Cluster must refer to it before anything happens.
    group: infrastructure.cluster.x-k8s.io
    shortNames: mvmc
    categories: cluster-api
    columns:
      - Cluster | string | .metadata.labels.cluster\.x-k8s\.io/cluster-name
      - Ready | string | .status.ready
      - ControlPlaneEndpoint | string | .spec.controlPlaneEndpoint[0] | 1
    fields:
      spec: MicrovmClusterSpec -- What is wanted.
      status: MicrovmClusterStatus -- What the provider last saw.
  MicrovmMachine:
    about: One microVM that is to become a node. Cluster API makes it from a template, for a Machine.
    group: infrastructure.cluster.x-k8s.io
    fields:
      spec: MicrovmMachineSpec -- What is wanted. An edit has no effect on a microVM that exists.
      status: MicrovmMachineStatus -- What the provider last saw.
  MicrovmMachineTemplate:
    about: The pattern for a set of MicrovmMachines. Editing it replaces no machine, but referring to a new one does.
    group: infrastructure.cluster.x-k8s.io
    shortNames: mvmmt
    categories: cluster-api
    fields:
      spec: MicrovmMachineTemplateSpec -- What is wanted.

enums:
  InterfaceType: macvtap tap -- How a network interface attaches to its host. Firecracker hosts refuse `macvtap`.
  VmState: pending running failed deleted unknown -- The state of a microVM, as the provider reports it.

shapes:
  MicrovmClusterSpec:
    about: Where a cluster's microVMs may run.
    fields:
      controlPlaneEndpoint: ControlPlaneEndpoint -- Where the new cluster's API answers. It must be set here or on the Cluster.
      placement: Placement required -- The hosts to choose from.
      tlsSecretRef@v0.6.0..: string -- The Secret whose `tls.crt`, `tls.key` and `ca.crt` serve for every host. Without it, calls are plaintext.
      microvmProxy: MicrovmProxy -- The proxy through which hosts are called.
      sshPublicKeys@v0.6.0..: list<SshPublicKey> -- The users of each machine that names none of its own.
      sshPublicKey@..v0.5.1: string -- A key for `ubuntu` and `root` on each machine.
  ControlPlaneEndpoint:
    about: The address of a cluster's API server.
    fields:
      host: string required -- A name or an IP address.
      port: int32 required -- The TCP port.
  Placement:
    about: How hosts are found.
    fields:
      staticPool: StaticPool -- A fixed list of hosts. The provider's webhook requires it.
  StaticPool:
    about: A fixed list of hosts.
    fields:
      hosts: list<MicrovmHost> 1.. required -- The hosts. Each is one failure domain.
      basicAuthSecret@v0.6.0..: string -- The Secret that has each host's token, under its endpoint without the port.
  MicrovmHost:
    about: A machine that runs flintlock.
    fields:
      name: string -- A name for people. Nothing refers to a host by it.
      endpoint: string required -- Where flintlock listens, as `host:port`.
      controlplaneAllowed: bool default=true required -- Whether control-plane machines may run here.
  MicrovmProxy:
    about: An HTTP proxy between the provider and its hosts.
    fields:
      endpoint: string required secret -- A URL with scheme, host and port.
  SshPublicKey:
    about: A user of a guest, and who may log in as that user.
    fields:
      user: string required@v0.10.0.. -- The login name.
      authorizedKeys: list<string> required@v0.10.0.. -- Public keys, as lines of `authorized_keys`.
  MicrovmClusterStatus:
    about: The state of a cluster's infrastructure.
    fields:
      ready: bool default=false -- True as soon as there is an endpoint. It does not mean that any host answered.
      failureDomains: map<HostFailureDomain> -- One entry for each host, by endpoint.
      conditions: list<MicrovmCondition> -- Has `LoadBalancerAvailable` and its summary, `Ready`.
  HostFailureDomain:
    about: A host, as Cluster API sees it.
    fields:
      controlPlane: bool -- Whether control-plane machines may run here.
      attributes: map<string> -- Free-form facts about the host.
  MicrovmCondition:
    about: One aspect of the state of a provider's object.
    fields:
      type: string required -- The aspect, such as `MicrovmReady`.
      status: ConditionStatus unchecked required -- Whether it holds.
      severity: string -- How bad it is that it does not hold, one of `Error`, `Warning` and `Info`.
      reason: string -- Why, as one word that programs can compare.
      message: string -- Why, for a person.
      lastTransitionTime: time required -- When the status last changed.

  MicrovmMachineSpec:
    about: What one microVM is made of.
    fields:
      provider@v0.9.0..: string -- The hypervisor, `firecracker` or `cloudhypervisor`. Without it the host's default applies.
      vcpu: int64 1.. required -- The number of virtual CPUs. Hosts take up to 64.
      memoryMb: int64 1024.. required -- The memory in mebibytes. Hosts take up to 32768.
      kernel: ContainerFileSource required -- The kernel to boot.
      kernelCmdline: map<string> -- Arguments to add to the kernel's command line.
      initrd: ContainerFileSource -- The initial RAM disk.
      rootVolume: Volume required -- The root file system, which also decides the Kubernetes binaries.
      volumes: list<Volume> -- Further disks.
      networkInterfaces: list<NetworkInterface> 1.. required -- The guest's network devices.
      labels@v0.8.0..: map<string> -- Labels to send with the microVM. Hosts discard them.
      sshPublicKeys@v0.6.0..: list<SshPublicKey> -- The guest's users, in place of the cluster's.
      sshPublicKey@..v0.5.1: string -- A key for `ubuntu` and `root`, in place of the cluster's.
      failureDomain@v0.4.0: string -- The endpoint of the host to run on.
      providerID: string -- Written by the provider once the microVM exists, as `microvm://endpoint/uid`.
  ContainerFileSource:
    about: A file inside a container image.
    fields:
      image: string required -- The image, with its registry and tag.
      filename: string -- The path of the file in the image.
  Volume:
    about: A disk of a microVM.
    fields:
      id: string required -- A name that no other disk of the microVM has.
      image: string required@..v0.9.0 -- The container image that fills the disk.
      virtiofsPath@v0.10.0..: string -- A directory of the host to share, in place of an image. Only Cloud Hypervisor can.
      mountPoint@..v0.5.1,v0.8.0..: string -- Where the guest mounts the disk. The root volume ignores it.
      readOnly: bool default=false -- Whether the guest may only read.
  NetworkInterface:
    about: A network device of a microVM.
    fields:
      guestDeviceName: string required -- The name inside the guest. On Firecracker, `eth0` is taken by the metadata service.
      type: InterfaceType required -- How it attaches to the host.
      guestMac: string -- Its MAC address. Without it each microVM gets a random one.
      address: string -- A static address with its prefix length, which comes with no gateway. Without it the guest uses DHCP.
  MicrovmMachineStatus:
    about: The state of one microVM.
    fields:
      ready: bool default=false -- True while the host reports the microVM as created.
      vmState: VmState unchecked -- What the host last reported.
      conditions: list<MicrovmCondition> -- Has `MicrovmReady` and its summary, `Ready`. A refused create changes neither.
      addresses: list<MicrovmAddress> -- Part of Cluster API's contract, which the provider never fills.
      failureReason: string -- Part of Cluster API's contract, which the provider never fills.
      failureMessage: string -- Part of Cluster API's contract, which the provider never fills.
  MicrovmAddress:
    about: An address of a microVM.
    fields:
      type: string required -- The sort of address, such as `InternalIP`.
      address: string required -- The address or name.

  MicrovmMachineTemplateSpec:
    about: The content of a MicrovmMachineTemplate.
    fields:
      template: MicrovmMachineTemplateResource required -- What each new MicrovmMachine starts as.
  MicrovmMachineTemplateResource:
    about: What each MicrovmMachine of a template starts as.
    fields:
      metadata: TemplateMetadata -- Its labels and annotations.
      spec: MicrovmMachineSpec required -- Its spec.
