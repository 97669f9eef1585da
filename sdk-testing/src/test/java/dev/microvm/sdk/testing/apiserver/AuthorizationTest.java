package dev.microvm.sdk.testing.apiserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.resource.Resources;
import dev.microvm.sdk.model.ResourceType;
import dev.microvm.sdk.model.ResourceTypes;
import dev.microvm.sdk.model.Unstructured;
import dev.microvm.sdk.model.error.ForbiddenException;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import dev.microvm.sdk.testing.FakeEnvironment;
import dev.microvm.sdk.testing.Labs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What the comparison with a real server leaves out: its controllers, its clock, and the fake's own settings. */
class AuthorizationTest {
    private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1/";
    private static final String MAPS = "/api/v1/namespaces/default/configmaps";
    private static final String ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts";

    @AutoClose
    private final FakeApiServer server = FakeApiServer.start();

    private final Rest admin = new Rest(server.kubeconfig());

    @Test
    void theDefaultRolesAggregateEachOtherAndAUsersRole() {
        bind("edit", "{kind: Group, name: team}");
        try (MicrovmClient ada = connect(server.kubeconfigAs("ada", "team"))) {
            assertThat(ada.resources(ResourceTypes.CONFIG_MAP).list()).isEmpty();
            assertThat(ada.resources(ResourceTypes.SECRET).list()).isEmpty();
            Resources<Unstructured> roles =
                    ada.resources(ResourceType.of("rbac.authorization.k8s.io/v1", "Role", "roles"));
            assertThatThrownBy(roles::list).isInstanceOf(ForbiddenException.class);

            admin.post(RBAC + "clusterroles", Yaml.readTree("""
                    metadata: {name: more, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
                    rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [list]}]
                    """));
            assertThat(roles.list()).isEmpty();
        }
    }

    @Test
    void aResetTakesUsersRightsAndKeepsTheDefaultRoles() {
        bind("view", "{kind: User, name: ada}");
        server.reset();
        try (MicrovmClient ada = connect(server.kubeconfigAs("ada"))) {
            assertThatThrownBy(ada.resources(ResourceTypes.CONFIG_MAP)::list).isInstanceOf(ForbiddenException.class);

            bind("view", "{kind: User, name: ada}");
            assertThat(ada.resources(ResourceTypes.CONFIG_MAP).list()).isEmpty();
        }
    }

    @Test
    void aTokenIsInvalidOnceItExpiresOrItsAccountIsDeleted() {
        admin.post(ACCOUNTS, Rest.named("robot"));
        bind("view", "{kind: ServiceAccount, name: robot}");
        String first = token();
        assertThat(listWith(first)).isEqualTo(200);

        server.clock().advance(Duration.ofHours(2));
        assertThat(listWith(first)).isEqualTo(401);

        String second = token();
        admin.send("DELETE", ACCOUNTS + "/robot", Map.of(), null);
        admin.post(ACCOUNTS, Rest.named("robot"));
        assertThat(listWith(second)).isEqualTo(401);
    }

    @Test
    void withoutAuthorizationAnyoneMayDoAnything() {
        try (FakeEnvironment fake =
                        FakeEnvironment.builder().withoutAuthorization().start();
                MicrovmClient ada = connect(fake.kubeconfigAs("ada"))) {
            assertThat(ada.clusters()
                            .apply(Labs.SMALL)
                            .awaitReady(Labs.PATIENCE)
                            .ready())
                    .isTrue();
        }
    }

    private void bind(String role, String subject) {
        Tree binding = Rest.named(role)
                .with("roleRef", Tree.of("kind", "ClusterRole", "name", role))
                .with("subjects", List.of(Yaml.readTree(subject)));
        assertThat(admin.post(RBAC + "namespaces/default/rolebindings", binding).code())
                .isEqualTo(201);
    }

    private String token() {
        return admin.post(ACCOUNTS + "/robot/token", Tree.EMPTY).body().string("status", "token");
    }

    private int listWith(String token) {
        return admin.send("GET", MAPS, Map.of("Authorization", "Bearer " + token), null)
                .code();
    }

    private static MicrovmClient connect(String kubeconfig) {
        return MicrovmClient.builder().kubeconfigText(kubeconfig).build();
    }
}
