package dev.microvm.sdk.model.internal.support.tls;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate chain, leaf certificate first, with the key that belongs to it. */
public record KeyedChain(List<X509Certificate> chain, PrivateKey key) {
    /**
     * Reads both parts and checks that they match, which a handshake would report only as a failure.
     *
     * @param owner "client" or "server"
     */
    public static KeyedChain read(String certificatePem, String keyPem, String owner, String endpoint) {
        String keyName = owner + " key for " + endpoint;
        KeyedChain identity = new KeyedChain(
                Pem.certificates(certificatePem, owner + " certificate for " + endpoint),
                Pem.privateKey(keyPem, keyName));
        if (!identity.matches()) {
            throw Pem.unusable(
                    keyName,
                    "does not belong to the " + owner + " certificate "
                            + identity.certificate().getSubjectX500Principal());
        }
        return identity;
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    private boolean matches() {
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> key.getAlgorithm();
                    });
            byte[] message = {1};
            signature.initSign(key);
            signature.update(message);
            byte[] signed = signature.sign();
            signature.initVerify(certificate().getPublicKey());
            signature.update(message);
            return signature.verify(signed);
        } catch (GeneralSecurityException | RuntimeException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().toString();
    }
}
