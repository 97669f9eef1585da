package dev.microvm.sdk.model.internal.support.tls;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads PEM text. Blocks of other kinds and text around them are skipped, so one file may hold a key and its chain.
 *
 * <p>Each reader takes the name of what it reads, such as "client key", for its message. No message quotes the text.
 */
public final class Pem {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----((?:[^-]++|-(?!-))*+)(-----END \\1-----)?");
    private static final Pattern SPACE = Pattern.compile("[\\s\\h]+|\\\\[rn]");

    /** What "-----BEGIN" becomes in base64, as in the data of a Secret. */
    private static final String BEGIN_IN_BASE64 = "LS0tLS1CRUdJT";

    private static final byte[] VERSION_ZERO = HexFormat.of().parseHex("020100");
    private static final byte[] RSA_WITH_NO_PARAMETERS = HexFormat.of().parseHex("06092a864886f70d0101010500");
    private static final byte[] EC_PUBLIC_KEY = HexFormat.of().parseHex("06072a8648ce3d0201");
    private static final int SEC1_CURVE = 0xa0;

    private Pem() {}

    private record Block(String label, String body) {
        byte[] bytes() {
            return Base64.getDecoder().decode(SPACE.matcher(body).replaceAll(""));
        }
    }

    /** Returns every certificate, of which there is at least one. */
    public static List<X509Certificate> certificates(String pem, String name) {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Block block : blocks(pem, "CERTIFICATE", name)) {
            try {
                certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(block.bytes())));
            } catch (CertificateException | IllegalArgumentException e) {
                throw unusable(
                        name, "is damaged: its block " + (certificates.size() + 1) + " is not an X.509 certificate");
            }
        }
        return List.copyOf(certificates);
    }

    /** Returns the first key. */
    public static PrivateKey privateKey(String pem, String name) {
        Block block = blocks(pem, "PRIVATE KEY", name).get(0);
        if (block.label().startsWith("ENCRYPTED") || block.body().contains("Proc-Type:")) {
            throw unusable(name, "is encrypted; decrypt it with 'openssl pkey'");
        }
        try {
            return pkcs8(
                    switch (block.label()) {
                        case "PRIVATE KEY" -> block.bytes();
                        case "RSA PRIVATE KEY" -> wrap(block.bytes(), RSA_WITH_NO_PARAMETERS);
                        case "EC PRIVATE KEY" -> wrap(block.bytes(), EC_PUBLIC_KEY, curve(block.bytes()));
                        default ->
                            throw unusable(name, "is of the kind " + block.label() + ", not PKCS#1, SEC1 or PKCS#8");
                    });
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            // The cause is dropped, because its message may quote part of the key.
            throw unusable(name, "is damaged, or is not an RSA, named-curve EC or EdDSA key");
        }
    }

    private static List<Block> blocks(String pem, String kind, String name) {
        List<Block> blocks = new ArrayList<>();
        Set<String> others = new LinkedHashSet<>();
        for (Matcher block = BLOCK.matcher(pem); block.find(); ) {
            if (!block.group(1).endsWith(kind)) {
                others.add(block.group(1));
            } else if (block.group(3) == null) {
                throw unusable(name, "is cut short: it has no END " + block.group(1) + " line");
            } else {
                blocks.add(new Block(block.group(1), block.group(2)));
            }
        }
        if (blocks.isEmpty()) {
            throw unusable(name, "has no " + kind + " block" + hint(pem, others));
        }
        return blocks;
    }

    private static String hint(String pem, Set<String> otherBlocks) {
        if (!otherBlocks.isEmpty()) {
            return ", only " + String.join(" and ", otherBlocks);
        }
        return pem.strip().startsWith(BEGIN_IN_BASE64)
                ? "; it is PEM inside base64, so decode it first"
                : "; give the PEM text itself, not a file name or DER";
    }

    private static byte[] curve(byte[] sec1) {
        return DerElement.elements(sec1).stream()
                .flatMap(key -> DerElement.elements(key.content()).stream())
                .filter(element -> element.tag() == SEC1_CURVE)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The key names no curve"))
                .content();
    }

    private static byte[] wrap(byte[] key, byte[]... algorithm) {
        return DerElement.encode(
                DerElement.SEQUENCE,
                VERSION_ZERO,
                DerElement.encode(DerElement.SEQUENCE, algorithm),
                DerElement.encode(DerElement.OCTET_STRING, key));
    }

    private static PrivateKey pkcs8(byte[] der) throws GeneralSecurityException {
        GeneralSecurityException refused = new GeneralSecurityException("No key factory reads the key");
        for (String algorithm : List.of("EC", "RSA", "EdDSA")) {
            try {
                return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(der));
            } catch (GeneralSecurityException | RuntimeException e) {
                // The JDK's key factories throw unchecked exceptions for some malformed keys.
                refused.addSuppressed(e);
            }
        }
        throw refused;
    }

    static MicrovmException unusable(String name, String why) {
        return new MicrovmException(Reason.CONFIGURATION, "The " + name + " " + why);
    }
}
