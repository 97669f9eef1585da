package dev.microvm.sdk.testing;

import dev.microvm.sdk.client.MicrovmClient;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each JUnit 5 test a fresh {@link FakeEnvironment}, and closes it afterwards.
 *
 * <p>A test and its {@code @BeforeEach} and {@code @AfterEach} methods can take a {@link FakeEnvironment} and its
 * {@link MicrovmClient} as parameters. From JUnit 5.12, so can the constructor of an instance that serves one test. The
 * annotation nearest to the test decides the settings.
 *
 * <p>The option {@code -Dmicrovm.apiServer=real} runs the same tests on a real kube-apiserver from
 * {@code KUBEBUILDER_ASSETS}. It is a JUnit configuration parameter, so it can also be set in
 * {@code junit-platform.properties}. A test that asks for {@link FakeEnvironment#apiServer} is then skipped.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(MicrovmExtension.class)
public @interface MicrovmTest {
    /** Returns the version of Cluster API to serve, {@code v1beta1} or {@code v1beta2}. */
    String clusterApi() default "v1beta1";

    /** Returns the release of the provider. */
    String release() default "v0.10.1";

    /** Returns the hypervisor that hosts use for a machine that names none. */
    String hostProvider() default "firecracker";

    /**
     * Tells whether all tests of the annotated class share one environment, which {@code @BeforeAll} methods can take
     * too. Nothing is cleaned between tests unless they call {@link FakeEnvironment#reset}. For an environment that outlives the
     * class, as a Spring context does, use {@link FakeEnvironment#shared()}.
     */
    boolean shared() default false;
}
