package dev.microvm.sdk.testing.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.microvm.sdk.model.internal.support.net.IpAddress;
import dev.microvm.sdk.model.internal.support.tls.DerElement;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A self-signed authority that exists only in memory. Its keys are P-256. */
public final class CertificateAuthority {
    private static final Duration LIFETIME = Duration.ofDays(365);
    private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.oid("2a8648ce3d040302"));
    private static final int DNS_NAME = 0x82;
    private static final int IP_ADDRESS = 0x87;

    private final String name;
    private final KeyPair keys;
    private final Identity self;

    private CertificateAuthority(String name) throws GeneralSecurityException {
        this.name = name;
        keys = newKeys();
        byte[] isAuthority = extension("551d13", true, Der.sequence(Der.TRUE));
        byte[] signsCertificates =
                extension("551d0f", true, DerElement.encode(Der.BIT_STRING, new byte[] {2, (byte) 0x84}));
        self = sign(name, keys, Instant.now().plus(LIFETIME), List.of(isAuthority, signsCertificates));
    }

    public static CertificateAuthority create(String name) {
        try {
            return new CertificateAuthority(name);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot make an EC certificate", e);
        }
    }

    public X509Certificate certificate() {
        return self.certificate();
    }

    public String certificatePem() {
        return self.certificatePem();
    }

    public String keyPem() {
        return self.keyPem();
    }

    /** Issues a certificate for a server or a client, valid for the given DNS names and IP addresses. */
    public Identity issue(String commonName, List<String> hosts) {
        return issue(commonName, hosts, Instant.now().plus(LIFETIME));
    }

    /** Issues a certificate that expires at a given time, which may have passed. */
    public Identity issue(String commonName, List<String> hosts, Instant expiry) {
        List<byte[]> extensions = new ArrayList<>();
        extensions.add(
                extension("551d25", false, Der.sequence(Der.oid("2b06010505070301"), Der.oid("2b06010505070302"))));
        if (!hosts.isEmpty()) {
            byte[][] names =
                    hosts.stream().map(CertificateAuthority::alternativeName).toArray(byte[][]::new);
            extensions.add(extension("551d11", false, Der.sequence(names)));
        }
        try {
            return sign(commonName, newKeys(), expiry, extensions);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot issue a certificate for " + commonName, e);
        }
    }

    private Identity sign(String subject, KeyPair subjectKeys, Instant expiry, List<byte[]> extensions)
            throws GeneralSecurityException {
        List<byte[]> all = new ArrayList<>(extensions);
        all.add(extension("551d0e", false, DerElement.encode(Der.OCTET_STRING, keyId(subjectKeys))));
        all.add(extension("551d23", false, Der.sequence(DerElement.encode(0x80, keyId(keys)))));
        Instant start = Collections.min(List.of(expiry, Instant.now())).minus(Duration.ofDays(1));
        byte[] body = Der.sequence(
                DerElement.encode(0xa0, Der.integer(BigInteger.TWO)),
                Der.integer(new BigInteger(1, keyId(subjectKeys))),
                ECDSA_WITH_SHA256,
                distinguishedName(name),
                Der.sequence(Der.time(start), Der.time(expiry)),
                distinguishedName(subject),
                subjectKeys.getPublic().getEncoded(),
                DerElement.encode(0xa3, Der.sequence(all.toArray(byte[][]::new))));
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(keys.getPrivate());
        signer.update(body);
        byte[] encoded =
                Der.sequence(body, ECDSA_WITH_SHA256, DerElement.encode(Der.BIT_STRING, new byte[1], signer.sign()));
        X509Certificate certificate = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
        return new Identity(certificate, encoded, subjectKeys);
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        return generator.generateKeyPair();
    }

    private static byte[] keyId(KeyPair keys) throws GeneralSecurityException {
        return Arrays.copyOf(
                MessageDigest.getInstance("SHA-256").digest(keys.getPublic().getEncoded()), 16);
    }

    private static byte[] distinguishedName(String commonName) {
        byte[] attribute =
                Der.sequence(Der.oid("550403"), DerElement.encode(Der.UTF8_STRING, commonName.getBytes(UTF_8)));
        return Der.sequence(DerElement.encode(Der.SET, attribute));
    }

    private static byte[] alternativeName(String host) {
        return IpAddress.parse(host)
                .map(address -> {
                    // A bit above the top makes the array one byte longer than the address, whatever its value.
                    byte[] padded = address.value().setBit(address.bits()).toByteArray();
                    return DerElement.encode(IP_ADDRESS, Arrays.copyOfRange(padded, 1, padded.length));
                })
                .orElseGet(() -> DerElement.encode(DNS_NAME, host.getBytes(UTF_8)));
    }

    private static byte[] extension(String oid, boolean critical, byte[] value) {
        return Der.sequence(
                Der.oid(oid), critical ? Der.TRUE : new byte[0], DerElement.encode(Der.OCTET_STRING, value));
    }
}
