# KubeadmConfig, KubeadmConfigTemplate, and the kubeadm spec that KubeadmControlPlane shares with them.
groups:
  kubeadmDocument:
    apiVersion@v1beta1: string -- Ignored, since the Kubernetes version decides which kubeadm API is written.
    kind@v1beta1: string -- Ignored, since the field that holds this decides it.
  kubeadmRun:
    nodeRegistration: NodeRegistration filled -- How the node presents itself.
    skipPhases: list<string 1..256> ..50 whole -- The phases of kubeadm to leave out.
    patches: open<Patches> filled -- Where kubeadm finds patches for its static pods.
    timeouts@v1beta2: KubeadmTimeouts 1.. -- How long kubeadm waits for each thing.
  process:
    extraArgs@v1beta1: map<string> -- Flags to add or replace, without their dashes.
    extraArgs@v1beta2: list<Argument> 1..100 keys=name,value -- Flags to add or replace. No name may repeat.
    extraEnvs: list<open<EnvVar>> ..100 whole -- Environment variables to add.
  component:
    extraVolumes: list<open<HostPathMount>> ..100 whole -- Paths of the host to mount.
  bootstrapFailure:
    failureReason: string 1..256 -- Names a fault that will not mend by itself.
    failureMessage: string 1..10240 -- Describes a fault that will not mend by itself.

enums:
  BootstrapFormat: cloud-config ignition -- The language of a machine's first-boot data.
  FileEncoding: base64 gzip gzip+base64 -- How the content of a file is packed.
  FileContentFormat: Raw Template -- Whether the content of a file is written as it is, or rendered first.
  ImagePullPolicy: Always IfNotPresent Never -- When kubeadm pulls the images that it needs.
  EncryptionAlgorithm: ECDSA-P256 ECDSA-P384 RSA-2048 RSA-3072 RSA-4096 -- The sort of keys in a cluster's certificates.

shapes:
  KubeadmConfigSpec:
    about: What a machine does at its first boot to become a node.
    fields:
      clusterConfiguration: ClusterConfiguration filled -- The settings of the control plane as a whole.
      initConfiguration: InitConfiguration filled -- The settings of the first control-plane machine.
      joinConfiguration: JoinConfiguration filled -- The settings of every other machine.
      files: list<BootstrapFile> ..200 whole -- Files to write before any command runs.
      users: list<BootstrapUser> ..100 whole -- Accounts to create.
      bootCommands: list<string 1..10240> ..1000 whole -- Shell commands for early in every boot.
      preKubeadmCommands: list<string 1..10240> ..1000 whole -- Shell commands to run before kubeadm.
      postKubeadmCommands: list<string 1..10240> ..1000 whole -- Shell commands to run after kubeadm.
      mounts: list<list<string 1..512> 1..100@v1beta2> ..100 whole -- Lines for `fstab`, each as its columns.
      diskSetup: open<DiskSetup> filled -- Partitions and file systems to make.
      ntp: open<Ntp> filled -- The time servers.
      format: BootstrapFormat -- The language of the data.
      ignition: open<Ignition> filled -- Settings for the `ignition` format.
      verbosity: int32 -- The log level of kubeadm.
      useExperimentalRetryJoin@v1beta1: bool -- Wraps a join in a script that tries again. Cluster API has deprecated it.
  ClusterConfiguration:
    about: kubeadm's settings for a control plane as a whole.
    with: kubeadmDocument
    fields:
      apiServer: ApiServerComponent filled -- The API server's settings.
      controllerManager: ControlPlaneComponent filled -- The controller manager's settings.
      scheduler: ControlPlaneComponent filled -- The scheduler's settings.
      etcd: open<Etcd> filled -- The settings of a local etcd, or the address of an external one.
      dns: open<Dns> filled -- The image of CoreDNS.
      controlPlaneEndpoint: string 1..512 -- The API's address, which comes from the Cluster unless set here.
      certificatesDir: string 1..512 -- Where each machine keeps the certificates.
      imageRepository: string 1..512 -- The registry of the control plane's images.
      featureGates: map<bool> -- kubeadm's own feature gates.
      networking@v1beta1: KubeadmNetworking -- The address ranges, which come from the Cluster unless set here.
      clusterName@v1beta1: string 1..63 -- The name, which comes from the Cluster unless set here.
      kubernetesVersion@v1beta1: string 1..256 -- The version, which comes from the Machine unless set here.
      certificateValidityPeriodDays@v1beta2: int32 1..1095 -- The life of certificates other than those of the CAs.
      caCertificateValidityPeriodDays@v1beta2: int32 1..36500 -- The life of the CAs' certificates.
      encryptionAlgorithm@v1beta2: EncryptionAlgorithm -- The sort of keys to make.
  ApiServerComponent:
    about: Settings for a workload cluster's API server.
    with: process component
    fields:
      certSANs: list<string 1..253> ..100 whole -- Further names and addresses for its certificate.
      timeoutForControlPlane@v1beta1: string -- How long kubeadm waits for it, as a Go duration.
  ControlPlaneComponent:
    about: Settings for a static pod of the control plane.
    with: process component
  Argument:
    about: A command-line flag.
    fields:
      name: string 1..256 required -- The flag, without its dashes.
      value: string 0..1024 required -- Its value, which may be empty.
  KubeadmNetworking:
    about: A cluster's address ranges, as kubeadm takes them.
    fields:
      podSubnet: string 1..1024 -- The ranges of pods, joined by commas.
      serviceSubnet: string 1..1024 -- The ranges of Services, joined by commas.
      dnsDomain: string 1..253 -- The DNS suffix of Services.
  InitConfiguration:
    about: The settings of the machine that runs `kubeadm init`.
    with: kubeadmDocument kubeadmRun
    fields:
      localAPIEndpoint: LocalApiEndpoint filled -- Where this machine's own API server listens.
      bootstrapTokens: list<open<BootstrapToken>> ..100 whole -- Join tokens to create.
  JoinConfiguration:
    about: The settings of a machine that runs `kubeadm join`.
    with: kubeadmDocument kubeadmRun
    fields:
      controlPlane: JoinControlPlane -- Present, even if empty, on a machine that joins the control plane.
      discovery: open<Discovery> filled -- How the machine finds and trusts the cluster.
      caCertPath: string 1..512 -- Where the machine keeps the cluster's CA certificate.
  JoinControlPlane:
    about: The settings of a machine that joins the control plane.
    fields:
      localAPIEndpoint: LocalApiEndpoint filled -- Where this machine's own API server listens.
  LocalApiEndpoint:
    about: The address of the API server on one machine.
    fields:
      advertiseAddress: string 1..39 -- The IP address that it tells others.
      bindPort: int32 1..@v1beta2 -- The TCP port.
  NodeRegistration:
    about: How a machine's kubelet starts and presents its Node.
    fields:
      name: string 1..253 -- The Node's name, which is the host name unless set here.
      kubeletExtraArgs@v1beta1: map<string> -- Flags of the kubelet. Without `provider-id` the Machine never finds its Node.
      kubeletExtraArgs@v1beta2: list<Argument> 1..100 keys=name,value -- Flags of the kubelet. Without `provider-id` the Machine never finds its Node.
      taints: list<Taint> ..100 0..@v1beta2 emptyMatters -- The Node's taints. Empty means none, while absent means kubeadm's default.
      ignorePreflightErrors: list<string 1..512> ..50 whole -- The checks of kubeadm that may fail.
      criSocket: string 1..512 -- The socket of the container runtime.
      imagePullPolicy: ImagePullPolicy -- When kubeadm pulls images.
      imagePullSerial: bool -- Whether it pulls them one at a time.
  Taint:
    about: Keeps pods off a node unless they tolerate it.
    fields:
      key: string required -- What tolerations match.
      value: string -- What tolerations may also match.
      effect: TaintEffect unchecked required -- What it does.
      timeAdded: time -- When it was set.
  KubeadmTimeouts:
    about: How long kubeadm waits for each thing.
    fields:
      controlPlaneComponentHealthCheckSeconds: int32 0.. -- The limit for a static pod to be healthy.
      kubeletHealthCheckSeconds: int32 0.. -- The limit for the kubelet to be healthy.
      kubernetesAPICallSeconds: int32 0.. -- The limit for a call to the API server.
      etcdAPICallSeconds: int32 0.. -- The limit for a call to etcd.
      tlsBootstrapSeconds: int32 0.. -- The limit for the kubelet to get its certificate.
      discoverySeconds: int32 0.. -- The limit for finding the cluster.
  BootstrapFile:
    about: A file that is written at first boot.
    fields:
      path: string 1..512 required -- Where it goes. No two files may share a path.
      content: string 1..10240 secret -- What it holds, unless `contentFrom` is set.
      contentFrom: SecretSource -- The Secret that has what it holds.
      contentFormat@v1beta2: FileContentFormat -- Whether the content is rendered first.
      encoding: FileEncoding -- How the content is packed.
      owner: string 1..256 -- Its user and group, as in `root:root`.
      permissions: string 1..16 -- Its mode in octal, as in `0640`.
      append: bool -- Whether the content is added to a file that exists.
  SecretSource:
    about: A value that is kept in a Secret.
    fields:
      secret: SecretKey required -- Where it is.
  SecretKey:
    about: One key of a Secret in the same namespace.
    fields:
      name: string 1..253 required -- The Secret.
      key: string 1..256 required -- The key.
  BootstrapUser:
    about: An account that is created at first boot.
    fields:
      name: string 1..256 required -- The login name.
      sshAuthorizedKeys: list<string 1..2048> ..100 atomic@v1beta2 -- The public keys that may log in.
      sudo: string 1..256 -- Its rule for `sudoers`.
      passwd: string 1..256 secret -- The hash of its password.
      passwdFrom: SecretSource -- The Secret that has that hash.
      lockPassword: bool -- Whether logging in by password is refused.
      inactive: bool -- Whether the account is switched off.
      primaryGroup: string 1..256 -- Its main group.
      groups: string 1..256 -- Its other groups, joined by commas.
      homeDir: string 1..256 -- Its home directory.
      shell: string 1..256 -- Its login shell.
      gecos: string 1..256 -- Its full name.
  KubeadmConfigStatus:
    about: The state of one machine's bootstrap data.
    with: observed bootstrapFailure@v1beta1
    fields:
      dataSecretName: string 1..253 -- The Secret that has the data.
      ready@v1beta1: bool -- Whether that Secret exists.
      initialization@v1beta2: KubeadmConfigInitialization 1.. -- The first step that it has passed.
      v1beta2@v1beta1: V1Beta2Conditions -- The fields that are already in v1beta2's form.
      deprecated@v1beta2: DeprecatedKubeadmConfigStatus -- The fields that are kept only for v1beta1.
  KubeadmConfigInitialization:
    about: The first step of a KubeadmConfig, which is never taken back.
    fields:
      dataSecretCreated: bool -- Whether the bootstrap Secret exists.
  DeprecatedKubeadmConfigStatus:
    about: The part of a KubeadmConfig's status that is kept only for v1beta1.
    fields:
      v1beta1: V1Beta1KubeadmConfigStatus -- The older fields.
  V1Beta1KubeadmConfigStatus:
    about: A KubeadmConfig's conditions and failure, as v1beta1 has them.
    with: oldConditions bootstrapFailure
  KubeadmConfigTemplateSpec:
    about: The content of a KubeadmConfigTemplate.
    fields:
      template: KubeadmConfigTemplateResource filled required -- What each new KubeadmConfig starts as.
  KubeadmConfigTemplateResource:
    about: What each KubeadmConfig of a template starts as.
    fields:
      metadata: TemplateMetadata filled -- Its labels and annotations.
      spec: KubeadmConfigSpec filled -- Its spec.
