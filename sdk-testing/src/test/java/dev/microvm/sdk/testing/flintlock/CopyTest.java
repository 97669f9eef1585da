package dev.microvm.sdk.testing.flintlock;

import static dev.microvm.sdk.testing.Eventually.inBackground;
import static dev.microvm.sdk.testing.Labs.PATIENCE;
import static dev.microvm.sdk.testing.flintlock.Specs.SPEC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.microvm.sdk.flintlock.Command;
import dev.microvm.sdk.flintlock.CommandResult;
import dev.microvm.sdk.flintlock.CopyOptions;
import dev.microvm.sdk.flintlock.FlintlockClient;
import dev.microvm.sdk.flintlock.RunningMicrovm;
import dev.microvm.sdk.flintlock.internal.copy.GuestScripts;
import dev.microvm.sdk.flintlock.internal.copy.Packer;
import dev.microvm.sdk.model.error.MicrovmException;
import dev.microvm.sdk.model.error.NotFoundException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Copies through the fake guest or, with {@code -Dcopy.path=FOLDERS}, through the real programs on that PATH, in a temporary folder
 * of this machine.
 */
@DisabledOnOs(OS.WINDOWS)
class CopyTest {
    private static final FileAttribute<?> FOLDER_MODE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x"));

    private static final String REAL_PATH = System.getProperty("copy.path", "");
    private static final List<String> AWKWARD = Stream.of(
                    "a b",
                    "-rf",
                    "--help",
                    "'q' \"d\"",
                    "$(touch x)`y`",
                    "back\\nslash",
                    "new\nline",
                    "*?[a]",
                    ".hidden",
                    "..two",
                    "l".repeat(200),
                    "grüße-日本語")
            // A JVM outside a UTF-8 locale cannot make the last. The check on real programs runs in one.
            .filter(name -> Charset.forName(System.getProperty("sun.jnu.encoding"))
                    .newEncoder()
                    .canEncode(name))
            .toList();

    @AutoClose
    private final FakeFlintlock host = FakeFlintlock.start();

    @AutoClose
    private final FlintlockClient client = host.client();

    private RunningMicrovm vm;
    private Path local;
    private Path guest;

    @BeforeEach
    void launch(@TempDir Path folder) throws IOException {
        vm = client.launch(SPEC, PATIENCE);
        local = Files.createDirectory(folder.resolve("local"));
        guest = Files.createDirectories(
                REAL_PATH.isEmpty() ? host.file(vm.microvm().uid(), "/work") : folder.resolve("guest"), FOLDER_MODE);
        if (!REAL_PATH.isEmpty()) {
            host.onExec(
                    command -> true,
                    process -> runForReal(process, process.command().args()));
        }
    }

    private static int runForReal(GuestProcess asked, List<String> args) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.concat(Stream.of(REAL_PATH.split(":", -1)[0] + "/sh"), args.stream())
                        .toList());
        builder.environment().put("PATH", REAL_PATH);
        Process process = builder.start();
        var unused = inBackground(() -> {
            try (OutputStream stdin = process.getOutputStream()) {
                return asked.stdin().transferTo(stdin);
            } catch (IOException e) {
                return 0L;
            }
        });
        process.getInputStream().transferTo(asked.stdout());
        process.getErrorStream().transferTo(asked.stderr());
        return process.waitFor();
    }

    private static Path write(Path file, String mode) throws IOException {
        Files.createDirectories(file.getParent(), FOLDER_MODE);
        return Files.setPosixFilePermissions(
                Files.writeString(file, "in " + file.getFileName()), PosixFilePermissions.fromString(mode));
    }

    /** Describes all that a copy must keep. */
    private static Map<String, String> contents(Path root) throws IOException {
        Map<String, String> found = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                found.put(
                        root.relativize(path).toString(),
                        Files.isSymbolicLink(path)
                                ? "-> " + Files.readSymbolicLink(path)
                                : PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
                                        + (Files.isDirectory(path)
                                                ? ""
                                                : Files.readString(path)
                                                        + Files.getLastModifiedTime(path)
                                                                .to(TimeUnit.SECONDS)));
            }
        }
        return found;
    }

    @Test
    void aTreeComesBackWithItsNamesModesAndLinks() throws IOException {
        Path tree = local.resolve("tree");
        for (String name : AWKWARD) {
            write(tree.resolve(name).resolve(name), "rw-r-----");
        }
        Files.createLink(tree.resolve("twin"), write(tree.resolve("run.sh"), "rwxr-x---"));
        Files.createSymbolicLink(tree.resolve("near"), Path.of("run.sh"));
        Files.createSymbolicLink(tree.resolve("far"), Path.of("/absent/" + "l".repeat(200)));
        Files.setPosixFilePermissions(
                Files.createDirectory(tree.resolve("empty")), PosixFilePermissions.fromString("r-x------"));

        vm.copyIn(tree, guest + "/new/parent/tree/");
        Path stored = guest.resolve("new/parent/tree");
        assertThat(contents(stored)).isEqualTo(contents(tree));
        Files.delete(stored.resolve("twin"));
        Files.createLink(stored.resolve("twin"), stored.resolve("run.sh"));
        vm.copyOut(stored.toString(), local.resolve("back"));
        assertThat(contents(local.resolve("back"))).isEqualTo(contents(tree));

        vm.copyIn(tree, stored.toString());
        vm.copyOut(stored.toString(), local.resolve("back"));
        assertThat(contents(local.resolve("back"))).isEqualTo(contents(tree));
    }

    @Test
    void aPathIsNeverReadByAShellOrByTar() throws IOException {
        for (String name : AWKWARD) {
            Path file = write(local.resolve("in").resolve(name), "rwx------");

            vm.copyIn(file, guest + "/" + name + "/" + name);
            vm.copyOut(guest + "/" + name + "/" + name, local.resolve("file").resolve(name));
            vm.copyOut(guest + "/" + name, local.resolve("merged"));
        }

        assertThat(contents(local.resolve("file"))).isEqualTo(contents(local.resolve("in")));
        assertThat(contents(local.resolve("merged"))).isEqualTo(contents(local.resolve("in")));
    }

    @Test
    void aTreeIsMergedAndAFileIsReplaced() throws IOException {
        write(local.resolve("sub/new"), "rw-------");
        Files.writeString(write(guest.resolve("sub/new"), "rw-rw-rw-"), "old");
        write(guest.resolve("sub/kept"), "rw-------");

        vm.copyIn(local, guest.toString());

        assertThat(contents(guest)).containsOnlyKeys("", "sub", "sub/new", "sub/kept");
        assertThat(Files.readString(guest.resolve("sub/new"))).isEqualTo("in new");
    }

    @Test
    void aFailureSaysWhyAndLeavesNothing() throws IOException {
        Path file = write(local.resolve("file"), "rw-------");
        write(guest.resolve("taken/file"), "rw-------");
        Map<String, String> here = contents(local);
        Map<String, String> there = contents(guest);

        assertThatThrownBy(() -> vm.copyIn(file, guest + "/taken")).hasMessageContaining("is a directory");
        assertThatThrownBy(() -> vm.copyIn(file, guest + "/taken/file/below"))
                .isInstanceOf(MicrovmException.class)
                .hasMessageContaining("taken/file");
        assertThatThrownBy(() -> vm.copyIn(local.resolve("absent"), "/x")).hasMessageContaining("NoSuchFile");
        assertThatThrownBy(() -> vm.copyIn(file, "relative")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> vm.copyOut(guest + "/absent", file)).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> vm.copyOut(guest + "/taken", file)).hasMessageContaining("is not a directory");
        assertThatThrownBy(() -> vm.copyOut(
                        guest + "/taken/file", file, CopyOptions.empty().withMaxBytes(3)))
                .hasMessageContaining("larger than 3 bytes");
        assertThatThrownBy(() ->
                        vm.copyOut(guest.toString(), local, CopyOptions.empty().withMaxEntries(2)))
                .hasMessageContaining("more than 2 entries");

        assertThat(contents(local)).isEqualTo(here);
        assertThat(contents(guest)).isEqualTo(there);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 512, 700, 1536})
    void anArchiveThatIsCutShortOnItsWayInChangesNothing(int bytes) throws IOException {
        Path file = Files.writeString(local.resolve("file"), "x".repeat(1000));
        Map<String, String> before =
                contents(write(guest.resolve("file"), "rw-------").getParent());
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        new Packer(archive)
                .add(file, GuestScripts.CONTENT)
                .addEmpty(GuestScripts.END)
                .finish();

        CommandResult result = vm.exec(Command.shell(GuestScripts.UNPACK, guest + "/file", ".stage")
                .withStdin(Arrays.copyOf(archive.toByteArray(), bytes)));

        assertThat(result.succeeded()).isFalse();
        assertThat(contents(guest)).isEqualTo(before);
    }

    /** Each entry is a file, a folder with a slash, a link with {@code ->}, or a hard link with {@code =>}. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "./, ./../escaped",
                "../escaped",
                "./, OUTSIDE/escaped",
                "./, ./a/, ./a/../../escaped",
                "./, ./link -> OUTSIDE, ./link/escaped",
                "./, ./link -> .., ./link/escaped",
                "./, ./link -> OUTSIDE/victim, ./link",
                "./, ./link -> OUTSIDE, ./link/",
                "./, ./hard => OUTSIDE/victim",
                "./, ./link -> OUTSIDE, ./hard => ./link/victim",
                "./, ./hard => ../outside/victim",
                "stdin -> OUTSIDE, stdin/escaped",
                "stdin -> OUTSIDE/victim",
                "./, ./LONG"
            })
    void anArchiveCannotLeaveItsTarget(String entries) throws IOException {
        Path outside = write(local.resolve("outside/victim"), "rw-------").getParent();
        Map<String, String> before = contents(local);
        host.onExec(
                command -> true,
                process -> send(
                        entries.replace("OUTSIDE", outside.toString()).replace("LONG", "x".repeat(100_000)), process));

        assertThatThrownBy(() -> vm.copyOut("/out", local.resolve("target"))).isInstanceOf(UncheckedIOException.class);

        assertThat(contents(local)).isEqualTo(before);
    }

    @Test
    void aLinkFromAnEarlierCopyIsNotFollowed() throws IOException {
        Path outside = Files.createDirectory(local.resolve("outside"));
        for (String entries : List.of("./, ./link -> " + outside, "./, ./link/, ./link/file")) {
            host.onExec(command -> true, process -> send(entries, process));
            vm.copyOut("/out", local.resolve("target"));
        }

        assertThat(outside).isEmptyDirectory();
        assertThat(local.resolve("target/link/file")).exists();
    }

    @Test
    void whatARealTarCanBeMadeToSendCannotLeaveItsTargetEither() throws IOException {
        assumeFalse(REAL_PATH.isEmpty());
        Path outside = write(local.resolve("outside/victim"), "rw-------").getParent();
        Files.createSymbolicLink(guest.resolve("link"), outside);
        Map<String, String> before = contents(local);
        for (String members : List.of(". ./link/victim", ". ./../local/outside/victim", ". " + outside + "/victim")) {
            host.onExec(
                    command -> true,
                    process -> runForReal(process, List.of("-c", "cd " + guest + " && tar -c -f - " + members)));

            assertThatThrownBy(() -> vm.copyOut("/out", local.resolve("target")))
                    .hasMessageContaining("outside the target");
        }
        assertThat(contents(local)).isEqualTo(before);
    }

    private static int send(String entries, GuestProcess process) throws IOException {
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(process.stdout())) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String text : entries.split(", ", -1)) {
                String[] parts = text.split(" [-=]> ", -1);
                byte type = text.contains("->")
                        ? TarConstants.LF_SYMLINK
                        : text.contains("=>")
                                ? TarConstants.LF_LINK
                                : text.endsWith("/") ? TarConstants.LF_DIR : TarConstants.LF_NORMAL;
                TarArchiveEntry entry = new TarArchiveEntry(parts[0], type, true);
                entry.setLinkName(parts.length > 1 ? parts[1] : "");
                tar.putArchiveEntry(entry);
                tar.closeArchiveEntry();
            }
        }
        return 0;
    }

    @Test
    void aScriptSeesWhatWasCopiedInAndMakesWhatIsCopiedOut() throws IOException {
        assumeTrue(REAL_PATH.isEmpty());
        host.onExec("tar", CommandResult.of(1, ""))
                .onExec(command -> command.program().equals("make"), process -> {
                    Files.copy(process.file("main.c"), process.file("main.o"));
                    return 0;
                });

        vm.copyIn(write(local.resolve("main.c"), "rw-------"), "/src/main.c");
        vm.exec(Command.of("make").withDirectory("/src"));
        vm.copyOut("/src/main.o", local.resolve("main.o"));

        assertThat(local.resolve("main.o")).hasContent("in main.c");
    }
}
