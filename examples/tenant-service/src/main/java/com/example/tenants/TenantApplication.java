package com.example.tenants;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.client.provider.ProviderStatus;
import dev.microvm.sdk.model.blueprint.BlueprintFiles;
import dev.microvm.sdk.model.blueprint.ClusterBlueprint;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.manifest.Manifests;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Gives each tenant a Kubernetes cluster of microVMs. */
@SpringBootApplication
@EnableConfigurationProperties(TenantProperties.class)
@EnableScheduling
public class TenantApplication {
    /** Starts the service. */
    public static void main(String[] args) {
        SpringApplication.run(TenantApplication.class, args);
    }

    @Bean
    MicrovmClient microvmClient(TenantProperties properties, MeterRegistry meters) {
        MicrovmClient.Builder builder = MicrovmClient.builder()
                .callListener(call -> meters.timer(
                                "microvm.calls",
                                "verb",
                                call.verb(),
                                "kind",
                                call.kind(),
                                "outcome",
                                call.failure().map(Reason::value).orElse("Success"))
                        .record(call.duration()));
        String kubeconfig = properties.kubeconfig();
        return (kubeconfig == null ? builder.environment() : builder.kubeconfig(Path.of(kubeconfig))).build();
    }

    @Bean
    ClusterBlueprint platform(TenantProperties properties) throws IOException {
        return BlueprintFiles.read(Manifests.parse(properties.platform().getContentAsString(UTF_8)));
    }

    /** Reports DOWN while the management cluster does not answer or the microVM provider is not running. */
    @Bean
    HealthIndicator providerHealthIndicator(MicrovmClient client) {
        return () -> {
            try {
                ProviderStatus provider = client.provider().status();
                return (provider.healthy() ? Health.up() : Health.down())
                        .withDetail("diagnosis", provider.diagnosis())
                        .build();
            } catch (MicrovmException e) {
                return Health.down(e).build();
            }
        };
    }
}
