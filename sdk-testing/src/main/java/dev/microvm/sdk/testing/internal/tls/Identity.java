package dev.microvm.sdk.testing.internal.tls;

import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Base64;

/** A certificate with its keys. */
public final class Identity {
    private final X509Certificate certificate;
    private final String certificatePem;
    private final KeyPair keys;

    Identity(X509Certificate certificate, byte[] encoded, KeyPair keys) {
        this.certificate = certificate;
        this.certificatePem = pem("CERTIFICATE", encoded);
        this.keys = keys;
    }

    public X509Certificate certificate() {
        return certificate;
    }

    public PrivateKey key() {
        return keys.getPrivate();
    }

    public String certificatePem() {
        return certificatePem;
    }

    /** Returns the private key in PKCS#8. */
    public String keyPem() {
        return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
    }

    private static String pem(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }
}
