package dev.seawall.micrometer;

import dev.seawall.testkit.PackageRules;
import org.junit.jupiter.api.Test;

/** The module works without Spring. */
class ArchitectureTest {
  private static final PackageRules RULES = PackageRules.ofModuleWith(SeawallMetrics.class);

  @Test
  void theConventionsHold() {
    RULES.checkConventions();
  }

  @Test
  void itKnowsOnlyMicrometerAndTheApiOfTheCore() {
    RULES.checkUsesOnly("java..", "io.micrometer..", "dev.seawall", "dev.seawall.spi");
  }
}
