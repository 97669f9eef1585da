# The parts of a kubeadm spec that the schemas check and the models hold as Extras.
patterns:
  quantity: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$

groups:
  image:
    imageRepository: string 1..512 -- The registry of its image, if that is not the control plane's.
    imageTag: string 1..256 -- The tag of its image, if that is not kubeadm's choice.

enums:
  PartitionTable: mbr gpt -- The sort of table that lists a disk's partitions.

shapes:
  DiskSetup:
    about: What is done to a machine's disks at first boot.
    fields:
      partitions: list<DiskPartitions> ..100 atomic@v1beta2 -- The disks to divide.
      filesystems: list<Filesystem> ..100 atomic@v1beta2 -- The file systems to make.
  DiskPartitions:
    about: How one disk is divided.
    fields:
      device: string 1..256 required -- The disk.
      layout: bool required@v1beta1 -- Whether one partition fills it.
      diskLayout@v1beta2: list<DiskShare> 1..100 atomic -- Its partitions in order, in place of `layout`.
      tableType: PartitionTable -- The sort of table to write.
      overwrite: bool -- Whether a disk that is in use is divided too.
  DiskShare:
    about: One partition of a disk.
    fields:
      percentage: int32 1..100 required -- How much of the disk it takes.
      partitionType: string 1..36 -- A name such as `LinuxSwap`, or a GUID.
  Filesystem:
    about: A file system that is made at first boot.
    fields:
      device: string 1..256 required -- The disk.
      partition: string 1..128 -- Which partition of it, by number or as `auto`, `any` or `none`.
      filesystem: string 1..128 required -- The type, such as `ext4`.
      label: string 1..512 -- The label to give it.
      overwrite: bool -- Whether it may replace one that is there.
      replaceFS: string 1..128 -- A type of file system that it may replace.
      extraOpts: list<string 1..256> ..100 atomic@v1beta2 -- Further arguments for `mkfs`.
  Ntp:
    about: How a machine sets its clock.
    fields:
      enabled: bool -- Whether it asks time servers.
      servers: list<string 1..512> ..100 atomic@v1beta2 -- The servers to ask.
  Ignition:
    about: Settings for first-boot data in Ignition's format.
    fields:
      containerLinuxConfig: ContainerLinuxConfig filled -- What is added to the generated data.
  ContainerLinuxConfig:
    about: An addition to Ignition data.
    fields:
      additionalConfig: string 1..32768 -- The addition, as Container Linux YAML.
      strict: bool -- Whether a warning about it counts as an error.

  Dns:
    about: Which CoreDNS a cluster runs.
    with: image
  Etcd:
    about: Where a cluster keeps its state. Only one of the two may be set.
    fields:
      local: LocalEtcd filled -- An etcd member on each control-plane machine.
      external: ExternalEtcd -- An etcd that runs elsewhere.
  LocalEtcd:
    about: Settings for the etcd member on a control-plane machine.
    with: image process
    fields:
      dataDir: string 1..512 -- Where it keeps its data.
      serverCertSANs: list<string 1..253> ..100 whole -- Further names for the certificate that clients see.
      peerCertSANs: list<string 1..253> ..100 whole -- Further names for the certificate that other members see.
  ExternalEtcd:
    about: How the API servers reach an etcd outside the cluster.
    fields:
      endpoints: list<string 1..512> ..50 whole required -- The URLs of its members.
      caFile: string 1..512 required -- The path of the CA certificate to trust.
      certFile: string 1..512 required -- The path of the client certificate.
      keyFile: string 1..512 required -- The path of that certificate's key.
  HostPathMount:
    about: A path of a machine that a static pod can see.
    fields:
      name: string 1..512 required -- The volume's name in the pod.
      hostPath: string 1..512 required -- The path on the machine.
      mountPath: string 1..512 required -- The path in the pod.
      pathType: string -- What must be at the path, such as `DirectoryOrCreate`.
      readOnly: bool -- Whether the pod may only read it.
  EnvVar:
    about: An environment variable of a static pod.
    fields:
      name: string required -- Its name.
      value: string -- Its value, unless `valueFrom` is set.
      valueFrom: EnvVarSource -- Where its value is read.
  EnvVarSource:
    about: The places from which a variable can take its value.
    fields:
      configMapKeyRef: KeySelector -- A key of a ConfigMap.
      secretKeyRef: KeySelector -- A key of a Secret.
      fieldRef: PodFieldSelector -- A field of the pod.
      resourceFieldRef: ResourceSelector -- A request or limit of a container.
      fileKeyRef@v1beta2: FileKeySelector -- A line of a file in one of the pod's volumes.
  KeySelector:
    about: One key of a ConfigMap or a Secret.
    is: atomic
    fields:
      name: string default="" -- The object.
      key: string required -- The key.
      optional: bool -- Whether the pod starts without it.
  PodFieldSelector:
    about: One field of a pod.
    is: atomic
    fields:
      fieldPath: string required -- The field, such as `status.podIP`.
      apiVersion: string -- The version in which that path is meant.
  ResourceSelector:
    about: One request or limit of a container.
    is: atomic
    fields:
      resource: string required -- Which one, such as `limits.memory`.
      containerName: string -- The container.
      divisor: intOrString pattern=quantity -- The unit in which it is given.
  FileKeySelector:
    about: One variable in a file of variables.
    is: atomic
    fields:
      volumeName: string required -- The volume that has the file.
      path: string required -- The file's path in it.
      key: string required -- The variable's name in the file.
      optional: bool default=false -- Whether the pod starts without it.

  Patches:
    about: Where kubeadm finds changes to make to its static pods.
    fields:
      directory: string 1..512 -- A directory on the machine.
  BootstrapToken:
    about: A token with which machines can join.
    fields:
      token: string 1..23@v1beta2 required -- Six lower-case letters or digits, a dot, and sixteen more.
      description: string 1..512 -- What it is for.
      ttl@v1beta1: string -- How long it lasts, as a Go duration.
      ttlSeconds@v1beta2: int32 0.. -- How long it lasts.
      expires: time -- When it runs out, in place of a length of time.
      usages: list<string 1..256> ..100 whole -- What it may be used for.
      groups: list<string 1..256> ..100 whole -- The groups that its holder is in.
  Discovery:
    about: How a joining machine finds and trusts its cluster.
    fields:
      bootstrapToken: TokenDiscovery filled -- By a join token.
      file: FileDiscovery -- By a kubeconfig.
      tlsBootstrapToken: string 1..512 -- The token with which the kubelet asks for its certificate.
      timeout@v1beta1: string -- How long the search may take, as a Go duration.
  TokenDiscovery:
    about: Finds a cluster by a join token. Cluster API fills in what is left out.
    fields:
      token: string 1..512 -- The token.
      apiServerEndpoint: string 1..512 -- The API's address.
      caCertHashes: list<string 1..512> ..100 whole -- The hashes of the CA keys to trust.
      unsafeSkipCAVerification: bool -- Whether any CA is trusted.
  FileDiscovery:
    about: Finds a cluster by a kubeconfig.
    fields:
      kubeConfigPath: string 1..512 required -- The kubeconfig's path or URL.
      kubeConfig: DiscoveryKubeconfig -- What Cluster API writes at that path.
  DiscoveryKubeconfig:
    about: The content of a kubeconfig for joining.
    fields:
      cluster: KubeconfigCluster filled -- The server. Cluster API fills in what is left out.
      user: KubeconfigUser filled required -- The credentials.
  KubeconfigCluster:
    about: How an API server is reached.
    fields:
      server: string 1..512 -- Its URL.
      tlsServerName: string 1..512 -- The name that its certificate must have.
      certificateAuthorityData: bytes 1..51200 -- The CA certificates to trust.
      insecureSkipTLSVerify: bool -- Whether any certificate is trusted.
      proxyURL: string 1..512 -- The proxy to go through.
  KubeconfigUser:
    about: Where credentials come from. Only one of the two may be set.
    fields:
      authProvider: AuthProvider -- A plugin that is built into the client.
      exec: CredentialCommand -- A program.
  AuthProvider:
    about: A built-in plugin that supplies credentials.
    fields:
      name: string 1..256 required -- The plugin.
      config: map<string> -- Its settings.
  CredentialCommand:
    about: A program that prints credentials.
    fields:
      command: string 1..1024 required -- The program.
      args: list<string 1..512> ..100 whole -- Its arguments.
      env: list<CommandVariable> ..100 whole -- Environment variables to add.
      apiVersion: string 1..512 -- The version of the ExecCredential that it prints.
      provideClusterInfo: bool -- Whether it is told about the server.
  CommandVariable:
    about: An environment variable of a program that prints credentials.
    fields:
      name: string 1..512 required -- Its name.
      value: string 1..512 required -- Its value.
