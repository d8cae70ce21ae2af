package dev.seawall.jdbc;

import dev.seawall.testkit.PackageRules;
import org.junit.jupiter.api.Test;

/** The module works with any driver and any pool. */
class ArchitectureTest {
  private static final PackageRules RULES = PackageRules.ofModuleWith(Outbox.class);

  @Test
  void theConventionsHold() {
    RULES.checkConventions();
  }

  @Test
  void itKnowsOnlyTheJdkAndTheApiOfTheCore() {
    RULES.checkUsesOnly("java..", "javax.sql", "dev.seawall", "dev.seawall.spi");
  }
}
