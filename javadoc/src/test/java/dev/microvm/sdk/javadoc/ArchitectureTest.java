package dev.microvm.sdk.javadoc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_USE_JAVA_UTIL_LOGGING;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model.internal.support    | support
            model.internal.document   | support document kubernetes
            model.internal.kubernetes | support document kubernetes clusterapi
            model.internal.clusterapi | support document kubernetes clusterapi
            model.internal.flintlock  | support document flintlock
            client                    | support document kubernetes clusterapi flintlock
            flintlock                 | support document flintlock
            """)
    void codeEntersOnlyItsOwnPartsOfTheModel(String code, String parts) {
        noClasses()
                .that()
                .resideInAPackage("dev.microvm.sdk." + code + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.microvm\\.sdk\\.model\\.internal\\.(?!(" + parts.replace(' ', '|') + ")\\.).*")
                .check(Libraries.CLASSES);
    }

    @Test
    void thePlannerReachesNoServer() {
        noClasses()
                .that()
                .resideInAPackage("..lifecycle.plan")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        ".*\\.client\\.(internal\\.(http|rest|watch)\\..*|resource\\.Resources|.*\\.ClusterSite)")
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
