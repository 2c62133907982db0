package org.vatchain.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lines between modules, and within them, that docs/architecture.md draws. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("test-classes")
                      && !location.contains("-tests.jar")
                      && !location.contains("/app/proto/"))
          .importPackages("org.vatchain");

  @Test
  void eachModuleUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("cdp")
        .definedBy("org.vatchain.cdp..")
        .layer("worker")
        .definedBy("org.vatchain.worker..")
        .layer("kernel")
        .definedBy("org.vatchain.kernel..")
        .layer("sync")
        .definedBy("org.vatchain.sync..")
        .layer("app")
        .definedBy("org.vatchain.app..")
        .layer("testnet")
        .definedBy("org.vatchain.testnet..")
        .layer("cli")
        .definedBy("org.vatchain.cli..")
        .whereLayer("cdp")
        .mayNotAccessAnyLayer()
        .whereLayer("worker")
        .mayOnlyAccessLayers("cdp")
        .whereLayer("sync")
        .mayOnlyAccessLayers("cdp")
        .whereLayer("kernel")
        .mayOnlyAccessLayers("cdp", "worker")
        .whereLayer("app")
        .mayOnlyAccessLayers("cdp", "worker", "kernel", "sync")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @ParameterizedTest(name = "only {1} use {0}")
  @CsvSource({
    "java.sql.., ..cdp.disk ..cdp.store ..app.store ..sync ..worker.placement ..worker.remote",
    "picocli.., ..cli..",
    "..kernel.rules.., ..kernel..",
    "..kernel.state.., ..kernel..",
    "..worker.liveslots.., ..worker..",
  })
  void aDetailStaysWhereItBelongs(String detail, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(Splitter.on(' ').splitToList(users).toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(detail)
        .check(PRODUCT);
  }

  @Test
  void theTransactionProtocolKnowsNothingOfVatsOrOfGrpc() {
    noClasses()
        .that()
        .resideInAPackage("..worker.transaction")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..worker.protocol..", "..worker.remote..", "io.grpc..")
        .check(PRODUCT);
  }

  @Test
  void everyPackageSaysWhatItIsFor() {
    Set<String> packages =
        PRODUCT.stream().map(type -> type.getPackageName()).collect(Collectors.toSet());
    assertThat(packages)
        .hasSizeGreaterThan(50)
        .allMatch(name -> PRODUCT.contain(name + ".package-info"));
  }
}
