package dev.microvm.sdk.model.internal.clusterapi.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.internal.kubernetes.catalog.BundledCrds;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ApiFieldTest {
    private static final List<Class<?>> TABLES = List.of(
            ClusterField.class,
            GroupField.class,
            MachineField.class,
            KubeadmField.class,
            HealthCheckField.class,
            ResourceSetField.class,
            ProviderField.class,
            StatusField.class);

    static Stream<Named<ApiField>> fields() throws ReflectiveOperationException {
        List<Named<ApiField>> fields = new ArrayList<>();
        for (Class<?> table : TABLES) {
            for (java.lang.reflect.Field constant : table.getFields()) {
                fields.add(Named.of(table.getSimpleName() + "." + constant.getName(), (ApiField) constant.get(null)));
            }
            for (Class<?> family : table.getClasses()) {
                for (Method method : family.getMethods()) {
                    for (Object member :
                            method.getReturnType() == ApiField.class ? family.getEnumConstants() : new Object[0]) {
                        fields.add(Named.of(member + "." + method.getName(), (ApiField) method.invoke(member)));
                    }
                }
            }
        }
        return fields.stream();
    }

    @ParameterizedTest
    @MethodSource("fields")
    void eachPathIsInTheSchemaOfEachKindAndVersionThatHasTheField(ApiField field) {
        for (ApiField.Place place : field.places()) {
            assertThat(place.kinds()).isNotEmpty();
            for (Kind kind : place.kinds()) {
                for (Layout layout : Layout.values()) {
                    Layout spoken = kind.blank(layout).layout();
                    assertThat(isInSchema(kind, spoken, place.path(spoken)))
                            .as("%s in %s of %s", place.path(spoken), kind, spoken)
                            .isEqualTo(field.existsIn(spoken));
                }
            }
        }
    }

    @Test
    void aMisspeltPathIsNotFound() {
        assertThat(isInSchema(Kind.MACHINE, Layout.V1BETA1, "spec.providerId")).isFalse();
    }

    @Test
    void anObjectsKindAndVersionChooseThePath() {
        assertThat(MachineField.DRAIN_TIMEOUT.path(
                        Kind.CONTROL_PLANE.blank(Layout.V1BETA2).tree()))
                .containsExactly("spec", "machineTemplate", "spec", "deletion", "nodeDrainTimeoutSeconds");
        assertThat(MachineField.DRAIN_TIMEOUT.path(
                        Kind.DEPLOYMENT.blank(Layout.V1BETA1).tree()))
                .containsExactly("spec", "template", "spec", "nodeDrainTimeout");
    }

    private static boolean isInSchema(Kind kind, Layout layout, String path) {
        return Stream.concat(
                        BundledCrds.clusterApi(layout.version()).stream(),
                        ProviderRelease.known().stream().flatMap(release -> BundledCrds.provider(release).stream()))
                .filter(crd -> crd.string("spec", "names", "kind").equals(kind.kind()))
                .map(crd -> crd.trees("spec", "versions").get(0).tree("schema", "openAPIV3Schema"))
                .anyMatch(schema -> schema.at(("properties."
                                        + path.replace(".", ".properties.").replace("[]", ".items"))
                                .split("\\.", -1))
                        != null);
    }
}
