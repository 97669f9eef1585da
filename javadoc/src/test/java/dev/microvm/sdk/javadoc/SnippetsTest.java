package dev.microvm.sdk.javadoc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every snippet of the docs, with each public package imported and {@link SnippetContext} in scope. */
class SnippetsTest {
    private static final Pattern DECLARES_MEMBERS = Pattern.compile("(?m)^(?:@[A-Z]|(?:final )?class )");
    private static final String COMMON_IMPORTS = """
            import static org.junit.jupiter.api.Assertions.*; import static org.assertj.core.api.Assertions.assertThat;
            import static org.mockito.Mockito.*; import org.junit.jupiter.api.*;
            import java.io.*; import java.net.URI; import java.nio.charset.*; import java.nio.file.*; import java.time.*;
            import java.util.*; import java.util.concurrent.*; import java.util.function.*;
            import dev.microvm.sdk.model.capi.v1beta1.Cluster; import dev.microvm.sdk.model.capi.v1beta1.Machine;
            import dev.microvm.sdk.model.capi.v1beta1.MachineDeployment;
            """.replace('\n', ' ');

    @Test
    void everySnippetCompiles(@TempDir Path classes) throws IOException {
        String imports = COMMON_IMPORTS
                + Libraries.publicTypes().stream()
                        .map(Class::getPackageName)
                        .filter(name -> !name.contains(".capi."))
                        .distinct()
                        .map(name -> "import " + name + ".*; ")
                        .collect(Collectors.joining());
        List<Source> sources = new ArrayList<>();
        for (Snippet snippet : Snippet.all()) {
            sources.add(new Source("Snippet" + sources.size(), imports, snippet));
        }
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();

        ToolProvider.getSystemJavaCompiler()
                .getTask(
                        null,
                        null,
                        diagnostics,
                        List.of("-proc:none", "-Xmaxerrs", "1000", "-d", classes.toString()),
                        null,
                        sources)
                .call();

        assertThat(sources).hasSizeGreaterThan(20);
        assertThat(diagnostics.getDiagnostics())
                .filteredOn(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .extracting(found -> ((Source) found.getSource()).place(found.getLineNumber()) + ": "
                        + found.getMessage(Locale.ROOT))
                .isEmpty();
    }

    /** A snippet inside a class, whose opening takes one line so that line numbers carry over. */
    private static final class Source extends SimpleJavaFileObject {
        private final Snippet snippet;
        private final String text;

        Source(String name, String imports, Snippet snippet) {
            super(URI.create("string:///" + name + ".java"), JavaFileObject.Kind.SOURCE);
            this.snippet = snippet;
            String version = snippet.file().toString().contains("v1beta2") ? "v1beta2" : "v1beta1";
            boolean members = DECLARES_MEMBERS.matcher(snippet.code()).find();
            text = "package dev.microvm.sdk.javadoc; " + imports.replace("v1beta1", version) + "class " + name
                    + " extends SnippetContext { " + (members ? "" : "void run() throws Exception { ") + snippet.code()
                    + (members ? "\n}" : "\n}}");
        }

        String place(long line) {
            return snippet.file() + ":" + (snippet.line() + line - 1);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }
}
