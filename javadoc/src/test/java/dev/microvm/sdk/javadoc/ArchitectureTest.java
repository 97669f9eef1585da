package dev.microvm.sdk.javadoc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_USE_JAVA_UTIL_LOGGING;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import org.junit.jupiter.api.Test;

/** What the module arrows, which the enforcer holds, do not say. */
class ArchitectureTest {
    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.microvm.sdk.(**)").should().beFreeOfCycles().check(Libraries.CLASSES);
    }

    @Test
    void theModelNeverOpensAConnection() {
        noClasses()
                .that()
                .resideInAPackage("dev.microvm.sdk.model..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.net\\.(http\\..*|Socket|URL|URLConnection)|java\\.nio\\.channels\\..*")
                .check(Libraries.CLASSES);
    }

    @Test
    void theSimulationIsOnlyAClientOfTheApiServer() {
        noClasses()
                .that()
                .resideInAnyPackage("..testing.simulation", "..testing.internal.capi", "..testing.internal.controller")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..apiserver..", "..client.internal..")
                .check(Libraries.CLASSES);
    }

    @Test
    void allLoggingGoesThroughSlf4j() {
        NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(Libraries.CLASSES);
        NO_CLASSES_SHOULD_USE_JAVA_UTIL_LOGGING.check(Libraries.CLASSES);
    }
}
