package dev.microvm.sdk.testing.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.SignatureException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CertificateAuthorityTest {
    private final CertificateAuthority authority = CertificateAuthority.create("test authority");

    @Test
    void issuesCertificatesForNamesAndAddresses() throws Exception {
        X509Certificate issued = authority
                .issue("server", List.of("localhost", "127.0.0.1", "::1"))
                .certificate();

        issued.verify(authority.certificate().getPublicKey());
        issued.checkValidity();
        assertThat(issued.getBasicConstraints()).isNegative();
        assertThat(authority.certificate().getBasicConstraints()).isPositive();
        assertThat(issued.getSubjectAlternativeNames())
                .containsExactly(List.of(2, "localhost"), List.of(7, "127.0.0.1"), List.of(7, "0:0:0:0:0:0:0:1"));
        assertThatThrownBy(() -> issued.verify(
                        CertificateAuthority.create("other").certificate().getPublicKey()))
                .isInstanceOf(SignatureException.class);
    }

    @Test
    void issuesExpiredCertificates() {
        Identity expired = authority.issue("old", List.of(), Instant.parse("2020-01-01T00:00:00Z"));

        assertThatThrownBy(expired.certificate()::checkValidity).isInstanceOf(CertificateExpiredException.class);
    }
}
