package dev.microvm.sdk.model.internal.clusterapi.view;

import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONFIG_TEMPLATE;
import static dev.microvm.sdk.model.internal.clusterapi.view.Kind.CONTROL_PLANE;

/** The fields of a kubeadm spec, in each of the three kinds that have one. */
public final class KubeadmField {

    public static final ApiField SPEC = ApiField.of("spec", CONFIG)
            .or(ApiField.of("spec.template.spec", CONFIG_TEMPLATE))
            .or(ApiField.of("spec.kubeadmConfigSpec", CONTROL_PLANE));
    public static final ApiField FILES = SPEC.child("files");
    public static final ApiField FILE_SECRET = FILES.item("contentFrom.secret", "contentFrom.secret");
    public static final ApiField USERS = SPEC.child("users");
    public static final ApiField USER_SECRET = USERS.item("passwdFrom.secret", "passwdFrom.secret");
    public static final ApiField BOOT_COMMANDS = SPEC.child("bootCommands");
    public static final ApiField PRE_COMMANDS = SPEC.child("preKubeadmCommands");
    public static final ApiField POST_COMMANDS = SPEC.child("postKubeadmCommands");
    public static final ApiField NTP_ENABLED = SPEC.child("ntp.enabled");
    public static final ApiField NTP_SERVERS = SPEC.child("ntp.servers");

    public static final ApiField FORMAT = SPEC.child("format");
    public static final ApiField DISK_SETUP = SPEC.child("diskSetup");
    public static final ApiField MOUNTS = SPEC.child("mounts");

    public static final ApiField INIT = SPEC.child("initConfiguration");
    public static final ApiField INIT_PORT = INIT.child("localAPIEndpoint.bindPort");
    public static final ApiField BOOTSTRAP_TOKENS = INIT.child("bootstrapTokens");
    public static final ApiField JOIN = SPEC.child("joinConfiguration");
    public static final ApiField JOIN_CONTROL_PLANE = JOIN.child("controlPlane");
    public static final ApiField JOIN_PORT = JOIN_CONTROL_PLANE.child("localAPIEndpoint.bindPort");
    public static final ApiField CA_PATH = JOIN.child("caCertPath");
    public static final ApiField DISCOVERY = JOIN.child("discovery");

    public static final ApiField CLUSTER_CONFIGURATION = SPEC.child("clusterConfiguration");
    public static final ApiField DNS = CLUSTER_CONFIGURATION.child("dns");
    public static final ApiField LOCAL_ETCD = CLUSTER_CONFIGURATION.child("etcd.local");
    public static final ApiField CERTIFICATE_DAYS =
            CLUSTER_CONFIGURATION.child("certificateValidityPeriodDays").onlyIn(Layout.V1BETA2);

    public static final ApiField CERT_SANS = CLUSTER_CONFIGURATION.child("apiServer.certSANs");
    public static final ApiField IMAGE_REPOSITORY = CLUSTER_CONFIGURATION.child("imageRepository");
    public static final ApiField ETCD_ARGUMENTS = LOCAL_ETCD.child("extraArgs");
    public static final ApiField EXTERNAL_ETCD = CLUSTER_CONFIGURATION.child("etcd.external");
    public static final ApiField ETCD_DIRECTORY = LOCAL_ETCD.child("dataDir");
    public static final ApiField ETCD_REPOSITORY = LOCAL_ETCD.child("imageRepository");
    public static final ApiField ETCD_SERVER_SANS = LOCAL_ETCD.child("serverCertSANs");
    public static final ApiField ETCD_PEER_SANS = LOCAL_ETCD.child("peerCertSANs");
    public static final ApiField DNS_REPOSITORY = DNS.child("imageRepository");
    public static final ApiField ENDPOINT = CLUSTER_CONFIGURATION.child("controlPlaneEndpoint");
    public static final ApiField CERTIFICATES_DIRECTORY = CLUSTER_CONFIGURATION.child("certificatesDir");
    public static final ApiField FEATURE_GATES = CLUSTER_CONFIGURATION.child("featureGates");
    public static final ApiField POD_SUBNET = networking("podSubnet");
    public static final ApiField SERVICE_SUBNET = networking("serviceSubnet");
    public static final ApiField DNS_DOMAIN = networking("dnsDomain");

    private static ApiField networking(String key) {
        return CLUSTER_CONFIGURATION.child("networking." + key).onlyIn(Layout.V1BETA1);
    }

    /** The static Pods that take arguments and mounts. */
    public enum Component {
        API_SERVER("apiServer", "kube-apiserver"),
        CONTROLLER_MANAGER("controllerManager", "kube-controller-manager"),
        SCHEDULER("scheduler", "kube-scheduler");

        private final String key;
        private final String program;

        Component(String key, String program) {
            this.key = key;
            this.program = program;
        }

        public String program() {
            return program;
        }

        public String key() {
            return key;
        }

        public ApiField arguments() {
            return CLUSTER_CONFIGURATION.child(key + ".extraArgs");
        }

        public ApiField mounts() {
            return CLUSTER_CONFIGURATION.child(key + ".extraVolumes");
        }
    }

    /** The two ways in which kubeadm makes a node, each with its own settings. */
    public enum Step {
        INIT,
        JOIN;

        public ApiField settings() {
            return this == INIT ? KubeadmField.INIT : KubeadmField.JOIN;
        }

        public ApiField kubeletArguments() {
            return settings().child("nodeRegistration.kubeletExtraArgs");
        }

        public ApiField nodeName() {
            return settings().child("nodeRegistration.name");
        }

        public ApiField patches() {
            return settings().child("patches.directory");
        }

        public ApiField port() {
            return this == INIT ? INIT_PORT : JOIN_PORT;
        }

        public ApiField advertiseAddress() {
            return (this == INIT ? settings() : JOIN_CONTROL_PLANE).child("localAPIEndpoint.advertiseAddress");
        }

        public ApiField taints() {
            return settings().child("nodeRegistration.taints");
        }

        public ApiField ignoredPreflightChecks() {
            return settings().child("nodeRegistration.ignorePreflightErrors");
        }

        public ApiField healthCheckSeconds() {
            return settings()
                    .child("timeouts.controlPlaneComponentHealthCheckSeconds")
                    .onlyIn(Layout.V1BETA2);
        }
    }

    private KubeadmField() {}
}
