package org.vatchain.kernel;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BoundariesTest {
  private static final JavaClasses DECIDING =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(
              "org.vatchain.kernel.rules",
              "org.vatchain.kernel.services",
              "org.vatchain.kernel.state");

  @Test
  void theRulesKnowNothingOfDisksThreadsOrClocks() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..",
            "java.io..",
            "java.nio..",
            "java.time..",
            "java.util.concurrent..",
            "org.vatchain.cdp.disk..",
            "org.vatchain.cdp.runtime..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(System.class, Thread.class, Random.class, Locale.class)
        .check(DECIDING);
  }
}
