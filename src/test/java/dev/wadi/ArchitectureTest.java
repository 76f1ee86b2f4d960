package dev.wadi;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses WADI = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.wadi");

    @Test
    void dependenciesPointOneWay() {
        slices().matching("dev.wadi.(*)..").should().beFreeOfCycles().check(WADI);
    }

    @Test
    void publishAndSubscribeNeverMeet() {
        slices().matching("dev.wadi.(publish|subscribe)..")
                .should()
                .notDependOnEachOther()
                .check(WADI);
    }

    /** One check of everything that the client can load, however far away. */
    @Test
    void theClientNeedsNoneOfTheGatewaysLibraries() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.wadi.client", "dev.wadi.trace")
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.camel..",
                        "io.vertx..",
                        "io.netty..",
                        "org.apache.kafka..",
                        "ch.qos.logback..",
                        "io.micrometer..",
                        "io.opentelemetry.sdk..",
                        "io.opentelemetry.exporter..")
                .check(WADI);
    }

    @Test
    void theCoreKnowsNoFrameworkAndNoWireProtocol() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.wadi.event",
                        "dev.wadi.auth",
                        "dev.wadi.log",
                        "dev.wadi.log.jetstream",
                        "dev.wadi.log.memory",
                        "dev.wadi.publish",
                        "dev.wadi.subscribe")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.camel..", "io.vertx..", "io.netty..", "dev.wadi.web..", "dev.wadi.camel..")
                .check(WADI);
    }
}
