package dev.seawall.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.seawall.testkit.sample.Api;
import dev.seawall.testkit.sample.internal.Engine;
import dev.seawall.testkit.sample.util.Tools;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PackageRulesTest {
  private final PackageRules reaching = moduleOf(Api.Reaching.class, Engine.class);

  private static PackageRules moduleOf(Class<?>... types) {
    return new PackageRules(
        Api.class.getPackageName(), new ClassFileImporter().importClasses(types));
  }

  private static void assertBroken(ThrowingCallable rule, String message) {
    assertThatThrownBy(rule).isInstanceOf(AssertionError.class).hasMessageContaining(message);
  }

  @Test
  void eachBrokenConventionIsReported() throws Exception {
    Class<?> marked = Class.forName(Api.class.getPackageName() + ".package-info");
    assertThatCode(moduleOf(Api.class, marked)::checkConventions).doesNotThrowAnyException();
    assertBroken(moduleOf(Api.Reaching.class)::checkConventions, "another module's");
    assertBroken(moduleOf(Api.Leaking.class, Engine.class)::checkConventions, "an internal type");
    assertBroken(moduleOf(Tools.class)::checkConventions, "..util..");
    assertBroken(moduleOf(Engine.class)::checkConventions, "@NullMarked");
    assertBroken(moduleOf(Api.Pooling.class, marked)::checkConventions, "SHARED");
  }

  @Test
  void aUseAgainstTheOrderIsReported() {
    reaching.checkOrder("", Map.of("", Set.of("internal"), "internal", Set.of()));
    assertBroken(
        () -> reaching.checkOrder("", Map.of("", Set.of(), "internal", Set.of(""))),
        "Reaching.engine");
  }

  @Test
  void aPartWithNoPlaceInTheOrderIsReported() {
    assertBroken(() -> reaching.checkOrder("", Map.of("", Set.of())), "Engine");
  }

  @Test
  void aLibraryOutsideItsPartsIsReported() {
    PackageRules pooling = moduleOf(Api.Pooling.class, Engine.class);
    pooling.checkOnlyUsers("java.util.concurrent", "");
    assertBroken(() -> pooling.checkOnlyUsers("java.util.concurrent", "internal"), "SHARED");
  }

  @Test
  void aLibraryThatIsNotListedIsReported() {
    PackageRules pooling = moduleOf(Api.class, Api.Pooling.class);
    pooling.checkUsesOnly("java..");
    assertBroken(() -> pooling.checkUsesOnly("java.lang.."), "SHARED");
  }
}
