package dev.microvm.sdk.testing.apiserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.MicrovmTest;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs an operator of the Java Operator SDK, with leader election, as a service account that has only its own Role. */
@Tag("contract")
@MicrovmTest
class OperatorContractTest {
    private static final String SETUP = """
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: operator}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: operator}
            rules:
            - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
            - {apiGroups: [""], resources: [secrets], verbs: [create]}
            - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: operator}
            roleRef: {kind: Role, name: operator}
            subjects: [{kind: ServiceAccount, name: operator, namespace: default}]
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: order}
            """;

    /** Makes a Secret for each ConfigMap. */
    static final class Copier implements Reconciler<ConfigMap> {
        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
            context.getClient()
                    .resource(new SecretBuilder()
                            .withNewMetadata()
                            .withName(map.getMetadata().getName())
                            .withNamespace("default")
                            .endMetadata()
                            .build())
                    .create();
            return UpdateControl.noUpdate();
        }
    }

    @Test
    void itTakesTheLeaseAndReconciles(FakeEnvironment fake) {
        try (KubernetesClient admin = connect(Config.fromKubeconfig(fake.kubeconfig()))) {
            admin.resourceList(SETUP).inNamespace("default").create();
            Config config = Config.fromKubeconfig(fake.kubeconfig());
            config.setAutoOAuthToken(null);
            config.setOauthToken(admin.serviceAccounts()
                    .inNamespace("default")
                    .withName("operator")
                    .tokenRequest()
                    .getStatus()
                    .getToken());
            try (KubernetesClient account = connect(config)) {
                Operator operator = new Operator(settings -> settings.withKubernetesClient(account)
                        .withLeaderElectionConfiguration(
                                LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("copier")
                                        .withLeaseNamespace("default")
                                        .withIdentity("first")
                                        .withExitOnStopLeading(false)
                                        .build()));
                operator.register(new Copier(), settings -> settings.settingNamespace("default"));
                operator.start();
                try {
                    admin.secrets()
                            .inNamespace("default")
                            .withName("order")
                            .waitUntilCondition(Objects::nonNull, 60, TimeUnit.SECONDS);

                    assertThat(admin.leases()
                                    .inNamespace("default")
                                    .withName("copier")
                                    .get()
                                    .getSpec()
                                    .getHolderIdentity())
                            .isEqualTo("first");
                    assertThatThrownBy(() ->
                                    account.secrets().inNamespace("default").list())
                            .hasMessageContaining(
                                    "User \"system:serviceaccount:default:operator\" cannot list resource \"secrets\"");
                } finally {
                    operator.stop();
                }
            }
        }
    }

    private static KubernetesClient connect(Config config) {
        return new KubernetesClientBuilder().withConfig(config).build();
    }
}
