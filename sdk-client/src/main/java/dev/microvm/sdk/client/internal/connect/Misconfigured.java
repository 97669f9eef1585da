package dev.microvm.sdk.client.internal.connect;

import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.Reason;
import dev.microvm.sdk.model.internal.document.yaml.Encodings;
import dev.microvm.sdk.model.internal.document.yaml.MalformedYamlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Makes the exception for a configuration that cannot be used. */
final class Misconfigured {
    private Misconfigured() {}

    static MicrovmException because(String message) {
        return new MicrovmException(Reason.CONFIGURATION, message);
    }

    static MicrovmException because(String message, Exception cause) {
        return new MicrovmException(Reason.CONFIGURATION, message, cause);
    }

    /** Reads a file that must not be empty. An empty CA file must not cause a fallback to the JVM's trust store. */
    static String readNonEmpty(Path file, String role) {
        String text = readFile(file, role);
        if (text.isBlank()) {
            throw because("The " + role + " " + file + " is empty");
        }
        return text;
    }

    /** Reads a file that the configuration needs. The {@code role} names it in messages, as in "token file". */
    static String readFile(Path file, String role) {
        try (InputStream in = Files.newInputStream(file)) {
            return Encodings.read(in);
        } catch (NoSuchFileException e) {
            throw because("The " + role + " " + file + " does not exist", e);
        } catch (IOException e) {
            throw because("Cannot read the " + role + " " + file + ": " + e, e);
        } catch (MalformedYamlException e) {
            throw because("The " + role + " " + file + " is not text: " + e.getMessage(), e);
        }
    }
}
