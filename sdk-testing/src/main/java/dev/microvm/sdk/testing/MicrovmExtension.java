package dev.microvm.sdk.testing;

import dev.microvm.sdk.client.MicrovmClient;
import dev.microvm.sdk.model.ClusterApiVersion;
import dev.microvm.sdk.model.ProviderRelease;
import dev.microvm.sdk.model.host.VmProvider;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Does the work of {@link MicrovmTest}. An environment starts only when a parameter asks for it. */
final class MicrovmExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(MicrovmExtension.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == FakeEnvironment.class || type == MicrovmClient.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "An environment lasts for one test, so take it in the test or in a @BeforeEach method");
        }
        FakeEnvironment fake = context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(FakeEnvironment.class, unused -> start(settings(context)), FakeEnvironment.class);
        return parameter.getParameter().getType() == MicrovmClient.class ? fake.client() : fake;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        FakeEnvironment fake = context.getStore(NAMESPACE).remove(FakeEnvironment.class, FakeEnvironment.class);
        if (fake != null) {
            fake.close();
        }
    }

    private static MicrovmTest settings(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), MicrovmTest.class)
                .orElseGet(() -> settings(context.getParent().orElseThrow()));
    }

    private static FakeEnvironment start(MicrovmTest settings) {
        return FakeEnvironment.builder()
                .clusterApi(ClusterApiVersion.of(settings.clusterApi()))
                .release(ProviderRelease.of(settings.release()))
                .hostProvider(VmProvider.of(settings.hostProvider()))
                .start();
    }
}
