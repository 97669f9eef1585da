package dev.microvm.sdk.flintlock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.microvm.sdk.model.internal.document.tree.Json;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import dev.microvm.sdk.model.internal.document.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloudInitTest {
    private static final List<String> PIECES = List.of(
            "0",
            "1",
            "7",
            "9",
            "59",
            "_",
            "_",
            ".",
            ":",
            "-",
            "+",
            "0x",
            "0b",
            "0o",
            "e",
            "E",
            "f",
            "2001-12-14",
            "T",
            " ",
            "21:59:43",
            "Z",
            "~",
            "=",
            "<<",
            "null",
            "y",
            "Off",
            ".inf",
            "NaN",
            "#",
            "!",
            "&",
            "*",
            "?",
            "|",
            ">",
            "%",
            "@",
            "`",
            "'",
            "\"",
            ",",
            "[",
            "{",
            "\\",
            "\n",
            "\t",
            "\r",
            "\u0085",
            "\u2028",
            "\uFFFE",
            "é",
            "😀",
            "---",
            "...");

    private static Tree firstFile(CloudInit init) {
        return Yaml.readTree(init.userData()).trees("write_files").get(0);
    }

    @Test
    void aLargeFileIsCompressedIfThatHelps() throws IOException {
        String text = "a line of configuration\n".repeat(10_000);
        byte[] noise = new byte[5_000];
        new Random(18).nextBytes(noise);

        CloudInit init = CloudInit.builder().addFile("/large", text).build();

        assertThat(init.userData()).hasSizeLessThan(2_000);
        assertThat(firstFile(init).string("encoding")).isEqualTo("gz+b64");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(
                        Base64.getDecoder().decode(firstFile(init).string("content")))))
                .hasBinaryContent(text.getBytes(UTF_8));
        assertThat(firstFile(CloudInit.builder()
                                .addFile("/noise", noise, "0600")
                                .build())
                        .string("encoding"))
                .isEqualTo("b64");
    }

    @Test
    void manyFilesFollowWhatWasPutAndChangeNoEarlierDocument() {
        CloudInit.Builder builder =
                CloudInit.builder().addFile("/replaced", "").put("write_files", List.of(Map.of("path", "/first")));
        CloudInit earlier = builder.build();

        IntStream.range(0, 20_000).forEach(i -> builder.addFile("/f" + i, ""));

        assertThat(firstFile(builder.build())).isEqualTo(firstFile(earlier));
        assertThat(Yaml.readTree(builder.build().userData()).trees("write_files"))
                .hasSize(20_001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x_", "0b_", "-0x_", "0_", "1_:5"})
    void whatPyYamlTakesForANumberIsQuoted(String text) {
        assertThat(CloudInit.builder().hostname(text).build().userData()).contains('"' + text + '"');
    }

    @Test
    @EnabledIfSystemProperty(named = "pyyaml", matches = "true")
    void pyYamlReadsSeededStringsBackUnchanged() throws IOException, InterruptedException {
        Random random = new Random(18);
        List<String> texts = IntStream.range(0, 60_000)
                .mapToObj(i -> random.ints(1 + random.nextInt(5), 0, i % 2 == 0 ? 22 : PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining()))
                .distinct()
                .toList();
        List<Map<String, String>> pairs =
                texts.stream().map(text -> Map.of(text, text)).toList();
        Process python = new ProcessBuilder(
                        "python3",
                        "-c",
                        "import json, sys, yaml; print(json.dumps({'texts': [x if type(x) is str else [str(x)]"
                                + " for pair in yaml.safe_load(sys.stdin.buffer)['pairs'] for x in next(iter(pair.items()))]}))")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream stdin = python.getOutputStream()) {
            stdin.write(
                    CloudInit.builder().put("pairs", pairs).build().userData().getBytes(UTF_8));
        }
        byte[] output = python.getInputStream().readAllBytes();

        assertThat(python.waitFor()).isZero();
        List<?> read = Json.readTree(output).list("texts");
        assertThat(IntStream.range(0, 2 * texts.size())
                        .filter(i -> !texts.get(i / 2).equals(read.get(i)))
                        .mapToObj(i -> texts.get(i / 2)))
                .isEmpty();
    }
}
