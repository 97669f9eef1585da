package dev.microvm.sdk.testing;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.host.VmProvider;
import java.util.Optional;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** The JUnit extension behind {@link MicrovmTest}. It starts an environment only when a parameter asks for one. */
final class MicrovmExtension
        implements ParameterResolver,
                AfterEachCallback,
                AfterAllCallback,
                TestExecutionExceptionHandler,
                LifecycleMethodExecutionExceptionHandler {
    private static final String SWITCH = "microvm.apiServer";
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(MicrovmExtension.class);

    /** Lets a constructor share the environment of the one test that its instance is made for. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == FakeEnvironment.class || type == MicrovmClient.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext annotated = nearestAnnotated(context);
        MicrovmTest settings = annotation(annotated).orElseThrow();
        if (!settings.shared() && context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "An environment lasts for one test, so take it in the test or in a @BeforeEach method, or set shared = true");
        }
        // The key is the owner's unique id, because a lookup in a store also searches its parents.
        ExtensionContext owner = settings.shared() && annotated.getTestMethod().isEmpty() ? annotated : context;
        FakeEnvironment fake = owner.getStore(NAMESPACE)
                .getOrComputeIfAbsent(owner.getUniqueId(), unused -> start(settings, context), FakeEnvironment.class);
        return parameter.getParameter().getType() == MicrovmClient.class ? fake.client() : fake;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        close(context);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skippedIfItNeedsFake(failure);
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skippedIfItNeedsFake(failure);
    }

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw skippedIfItNeedsFake(failure);
    }

    private static Throwable skippedIfItNeedsFake(Throwable failure) {
        return failure instanceof NeedsFakeException
                ? new TestAbortedException("The test needs the fake API server", failure)
                : failure;
    }

    private static void close(ExtensionContext context) {
        FakeEnvironment fake = context.getStore(NAMESPACE).remove(context.getUniqueId(), FakeEnvironment.class);
        if (fake != null) {
            fake.close();
        }
    }

    private static ExtensionContext nearestAnnotated(ExtensionContext context) {
        return annotation(context).isPresent()
                ? context
                : nearestAnnotated(context.getParent().orElseThrow());
    }

    private static Optional<MicrovmTest> annotation(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), MicrovmTest.class);
    }

    private static FakeEnvironment start(MicrovmTest settings, ExtensionContext context) {
        FakeEnvironment.Builder builder = FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(settings.clusterApi()))
                .release(ProviderRelease.of(settings.release()))
                .hostProvider(VmProvider.of(settings.hostProvider()));
        String server = context.getConfigurationParameter(SWITCH).orElse("fake");
        return switch (server) {
            case "fake" -> builder.start();
            case "real" -> builder.realApiServer().start();
            default ->
                throw new ExtensionConfigurationException(SWITCH + " must be fake or real, not \"" + server + "\"");
        };
    }
}
