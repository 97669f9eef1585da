package dev.microvm.sdk.model.internal.kubernetes.schema;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelOptionalLibrary;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A compiled CEL expression. Loading this class loads CEL, which is optional and slow to start. */
public final class CelExpression {
    /** Stands in for the server's cost budget, so that no rule runs for ever. */
    private static final int MAX_ITERATIONS = 1_000_000;

    private static final Pattern MISSING_KEY = Pattern.compile("key '(.*)' is not present in map");
    private static final Map<Boolean, Cel> ENVIRONMENTS = new ConcurrentHashMap<>();

    private final CelRuntime.Program program;
    private final boolean usesOldSelf;

    private CelExpression(Cel cel, CelAbstractSyntaxTree tree) throws CelEvaluationException {
        program = cel.createProgram(tree);
        usesOldSelf = CelNavigableAst.fromAst(tree)
                .getRoot()
                .allNodes()
                .anyMatch(node -> node.getKind() == CelExpr.ExprKind.Kind.IDENT
                        && node.expr().ident().name().equals("oldSelf"));
    }

    static CelExpression compile(String source, boolean optionalOldSelf) {
        try {
            Cel cel = environment(optionalOldSelf);
            return new CelExpression(cel, cel.compile(source).getAst());
        } catch (CelValidationException | CelEvaluationException e) {
            throw new CelFailure("compilation failed: " + e.getMessage(), e);
        } catch (LinkageError e) {
            throw new CelFailure("CEL did not load; it needs protobuf-java 4.31.1 or later (" + e + ")", e);
        }
    }

    /** Returns what is wrong with an expression's syntax. */
    public static Optional<String> syntaxError(String source) {
        return Optional.of(environment(false).parse(source))
                .filter(result -> result.hasError())
                .map(result -> result.getErrorString());
    }

    boolean usesOldSelf() {
        return usesOldSelf;
    }

    Object evaluate(Map<String, Object> variables) {
        try {
            return program.eval(variables);
        } catch (CelEvaluationException e) {
            throw new CelFailure(reword(e), e);
        }
    }

    /** Rewords the common failures to match the server's CEL messages. */
    private static String reword(CelEvaluationException failure) {
        String message = String.valueOf(failure.getMessage()).replaceFirst("^evaluation error[^ ]*( at [^ ]+)? ", "");
        Matcher missing = MISSING_KEY.matcher(message);
        return switch (failure.getErrorCode()) {
            case ATTRIBUTE_NOT_FOUND -> "no such key: " + (missing.find() ? missing.group(1) : message);
            case OVERLOAD_NOT_FOUND -> CelFailure.MISMATCH;
            case DIVIDE_BY_ZERO -> "division by zero";
            case NUMERIC_OVERFLOW -> "integer overflow";
            case INDEX_OUT_OF_BOUNDS -> message.toLowerCase(Locale.ROOT);
            default -> message;
        };
    }

    private static Cel environment(boolean optionalOldSelf) {
        return ENVIRONMENTS.computeIfAbsent(optionalOldSelf, CelExpression::newEnvironment);
    }

    private static Cel newEnvironment(boolean optionalOldSelf) {
        CelOptions options = CelOptions.current()
                .enableHeterogeneousNumericComparisons(true)
                .evaluateCanonicalTypesToNativeValues(true)
                .comprehensionMaxIterations(MAX_ITERATIONS)
                .build();
        CelBuilder builder = CelFactory.standardCelBuilder()
                .setOptions(options)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar("self", SimpleType.DYN)
                .addVar("oldSelf", optionalOldSelf ? OptionalType.create(SimpleType.DYN) : SimpleType.DYN)
                .addCompilerLibraries(
                        CelOptionalLibrary.INSTANCE,
                        CelExtensions.strings(),
                        CelExtensions.sets(options),
                        CelExtensions.comprehensions())
                .addRuntimeLibraries(
                        CelOptionalLibrary.INSTANCE,
                        CelExtensions.strings(),
                        CelExtensions.sets(options),
                        CelExtensions.comprehensions());
        KubernetesFunctions.addTo(builder);
        return builder.build();
    }
}
