package org.vatchain.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.time.Clock;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.cdp.Span;

/** The lines between modules, and within them, that docs/architecture.md draws. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("test-classes")
                      && !location.contains("-tests.jar")
                      && !location.contains("/vatchain/proto/"))
          .importPackages("org.vatchain");

  /** The packages whose code decides a hash. */
  private static final String[] CONSENSUS = {
    "..cdp.codec",
    "..cdp.text",
    "..worker.bundle",
    "..worker.engine",
    "..worker.javavat..",
    "..worker.passable",
    "..worker.protocol",
    "..worker.vat",
    "..xs.liveslots",
    "..kernel.api",
    "..kernel.rules",
    "..kernel.services",
    "..kernel.state",
    "..kernel.timer",
    "..vatchain.cosmos..",
    "..vatchain.modules..",
    "..app.agoric",
    "..app.bridge",
    "..app.ibc",
    "..app.release",
    "..app.vbank",
    "..app.swingset",
    "..app.vstorage",
  };

  /** The classes in those packages that stand between the rules and this machine. */
  private static final String MACHINERY =
      ".*\\.(Rows|MerkleStore|HostReader|StoreArchive|Overlay|Signatures|(Stored|Copied|Parked)?Heap)(\\$.*)?";

  @ParameterizedTest(name = "{0} uses only {1}")
  @CsvSource({
    "cdp, ''",
    "worker, cdp",
    "xs, cdp worker",
    "remote, cdp worker xs",
    "kernel, cdp worker xs remote",
    "sync, cdp",
    "cosmos, cdp",
    "modules, cdp cosmos",
    "app, cdp worker xs remote kernel sync cosmos modules",
    "client, cdp worker kernel cosmos modules app",
    "node, cdp worker xs remote kernel sync cosmos modules app client examples",
  })
  void eachPartUsesOnlyThoseBelowIt(String part, String below) {
    String allowed = String.join("|", part, "proto", below.replace(' ', '|'));
    noClasses()
        .that()
        .resideInAPackage("org.vatchain." + part + "..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("org\\.vatchain\\.(?!(" + allowed + ")\\.).*")
        .check(PRODUCT);
  }

  @Test
  void theFrameworkAndTheModulesHaveNoCycles() {
    slices()
        .matching("org.vatchain.(cosmos|modules|app).(*)")
        .should()
        .beFreeOfCycles()
        .check(PRODUCT);
  }

  @Test
  void consensusKnowsNothingOfDisksThreadsOrClocks() {
    noClasses()
        .that()
        .resideInAnyPackage(CONSENSUS)
        .and()
        .haveNameNotMatching(MACHINERY)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "java.net..",
            "java.nio.file..",
            "java.nio.channels..",
            "java.util.concurrent..",
            "..cdp.disk")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class, Random.class, Locale.class, Clock.class, File.class, Runtime.class)
        .orShould()
        .callMethod(Span.class, "nowMicros")
        .orShould()
        .callMethod(Span.class, "since", long.class)
        .orShould()
        .callMethodWhere(
            target(
                    nameMatching(
                        "now|currentTimeMillis|nanoTime|getenv|getProperty|identityHashCode|parallel(Stream)?|random"))
                .and(target(owner(resideInAnyPackage("java..", "com.google..")))))
        .check(PRODUCT);
  }

  @Test
  void consensusHasOneJsonReader() {
    noClasses()
        .that()
        .resideInAnyPackage(CONSENSUS)
        .and()
        .doNotHaveSimpleName("JsonReader")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(JsonFactory.class, ObjectMapper.class)
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest(name = "only {1} use {0}")
  @CsvSource({
    "java.sql.., ..cdp.disk ..cdp.store ..cosmos.store ..sync ..remote.placement ..remote.link",
    "picocli.., ..cli..",
    "org.eclipse.jetty.., ..app.net",
    "..kernel.rules.., ..kernel..",
    "..kernel.state.., ..kernel..",
    "..vatchain.testnet.., ..vatchain.testnet.. ..cli..",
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
        .resideInAPackage("..remote.tasks")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..worker.protocol..", "..remote.link..", "io.grpc..")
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
