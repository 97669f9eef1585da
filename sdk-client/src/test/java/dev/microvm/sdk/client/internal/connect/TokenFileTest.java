package dev.microvm.sdk.client.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenFileTest {
    @Test
    void tokenFromAFileExpiresWithinAMinuteEvenIfNoServerRefusesIt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "first");
        KubeconfigFiles.Entry user = new KubeconfigFiles.Entry(Tree.of("tokenFile", "token"), folder);
        Supplier<Identity> credentials =
                UserCredentials.of(user, new KubeconfigFiles.Entry(Tree.EMPTY, folder), warning -> {});

        assertThat(credentials.get().expires()).isBeforeOrEqualTo(Instant.now().plusSeconds(60));
        assertThat(UserCredentials.ofTokenFile(file).expires())
                .isBeforeOrEqualTo(Instant.now().plusSeconds(60));
        Files.writeString(file, "second");
        assertThat(credentials.get().authorization()).isEqualTo("Bearer second");
    }
}
