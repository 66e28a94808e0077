package io.lazaret.system.standalone;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ModuleRulesTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/io/lazaret/system/"))
            .importPackages("io.lazaret");

    @Test
    void servicesMeetOnlyInKafkaAndTheStore() {
        var modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module : "core platform store control capture validation sink replay api ui".split(" ", -1)) {
            modules = modules.layer(module).definedBy("io.lazaret." + module + "..");
        }
        modules.whereLayer("core").mayNotAccessAnyLayer();
        modules.whereLayer("platform").mayOnlyAccessLayers("core");
        modules.whereLayer("store").mayOnlyAccessLayers("core", "platform");
        for (String module : List.of("control", "capture", "validation", "sink", "replay")) {
            modules.whereLayer(module).mayOnlyAccessLayers("core", "platform", "store");
        }
        for (String module : List.of("api", "ui")) {
            modules.whereLayer(module).mayOnlyAccessLayers("core", "platform", "store", "control");
        }
        modules.check(PRODUCT);
    }

    @Test
    void theDomainKnowsNoFrameworkFileOrServer() {
        noClasses()
                .that()
                .resideInAPackage("io.lazaret.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "jakarta..",
                        "java.sql..",
                        "java.nio.file..",
                        "java.net.http..",
                        "org.apache.kafka..")
                .check(PRODUCT);
    }

    @Test
    void onlyOnePackageKnowsDebezium() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lazaret.capture.debezium..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.debezium..")
                .check(PRODUCT);
    }

    @Test
    void pagesAndResourcesLeaveTheDatabaseToTheUseCases() {
        noClasses()
                .that()
                .resideInAnyPackage("io.lazaret.api..", "io.lazaret.ui..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework.jdbc..", "jakarta.persistence..", "org.apache.kafka..")
                .check(PRODUCT);
    }
}
