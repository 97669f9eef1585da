package dev.microvm.sdk.testing.flintlock;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate and its key, written by another implementation of the formats than the one under test. */
record Pki(X509CertificateHolder certificate, KeyPair keys) {
    private static final BouncyCastleProvider PROVIDER = new BouncyCastleProvider();

    static Pki root(String name) {
        KeyPair keys = keys("EC", 256);
        return sign(name, keys, true, new X500Name("CN=" + name), keys);
    }

    Pki intermediate() {
        return sign("intermediate", keys("EC", 256), true, certificate.getSubject(), keys);
    }

    Pki leaf(String algorithm, int bits) {
        return sign("leaf", keys(algorithm, bits), false, certificate.getSubject(), keys);
    }

    String certificatePem() {
        return pem(certificate);
    }

    /** Returns PKCS#1 for an RSA key and SEC1 for an EC key. */
    String traditionalKeyPem() {
        return pem(keys.getPrivate());
    }

    String pkcs8KeyPem() throws IOException {
        return pem(new JcaPKCS8Generator(keys.getPrivate(), null));
    }

    private static KeyPair keys(String algorithm, int bits) {
        try {
            KeyPairGenerator generator = algorithm.equals("EC")
                    ? KeyPairGenerator.getInstance(algorithm, PROVIDER)
                    : KeyPairGenerator.getInstance(algorithm);
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    private static Pki sign(String name, KeyPair keys, boolean isAuthority, X500Name issuer, KeyPair issuerKeys) {
        Instant now = Instant.now();
        try {
            return new Pki(
                    new JcaX509v3CertificateBuilder(
                                    issuer,
                                    BigInteger.ONE,
                                    Date.from(now.minusSeconds(60)),
                                    Date.from(now.plusSeconds(3600)),
                                    new X500Name("CN=" + name),
                                    keys.getPublic())
                            .addExtension(Extension.basicConstraints, true, new BasicConstraints(isAuthority))
                            .build(new JcaContentSignerBuilder("SHA256withECDSA")
                                    .setProvider(PROVIDER)
                                    .build(issuerKeys.getPrivate())),
                    keys);
        } catch (IOException | OperatorCreationException e) {
            throw new AssertionError(e);
        }
    }

    private static String pem(Object value) {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
