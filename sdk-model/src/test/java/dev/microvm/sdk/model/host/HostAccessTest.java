package dev.microvm.sdk.model.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HostAccessTest {
    @Test
    void secretsStayOutOfToString() {
        HostAccess access = HostAccess.builder()
                .endpoint("a.example:9090")
                .token("secret")
                .clientCertificate("secret")
                .clientKey("secret")
                .proxy("http://me:secret@proxy.example:3128")
                .build();

        assertThat(access.toString()).contains("a.example:9090").doesNotContain("secret");
    }

    @Test
    void contradictoryTlsSettingsAreRefused() {
        assertThatThrownBy(() -> HostAccess.ofPlaintext("a.example:1").withCaCertificate("pem"))
                .hasMessageContaining("plaintext");
        assertThatThrownBy(() -> HostAccess.builder()
                        .endpoint("a.example:1")
                        .clientKey("pem")
                        .build())
                .hasMessageContaining("together");
    }
}
