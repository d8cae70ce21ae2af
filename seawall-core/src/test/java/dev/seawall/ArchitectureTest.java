package dev.seawall;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Dependencies point one way: API, transactions, read and write, coherence, then local and redis.
 */
class ArchitectureTest {
  private static final String INTERNAL = "dev.seawall.internal";

  private static final Map<String, Set<String>> MAY_USE =
      Map.of(
          "transaction", Set.of("read", "write", "coherence", "local"),
          "read", Set.of("coherence", "local", "guard", "filter", "stats", "codec"),
          "write", Set.of("coherence", "stats"),
          "coherence", Set.of("local", "redis"),
          "local", Set.of("codec"),
          "redis", Set.of(),
          "guard", Set.of(),
          "filter", Set.of(),
          "stats", Set.of(),
          "codec", Set.of());

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/testkit/"))
          .importPackages("dev.seawall");

  private static String[] packages(Stream<String> parts) {
    return parts.map(part -> INTERNAL + "." + part).toArray(String[]::new);
  }

  @Test
  void eachPartUsesOnlyThePartsBelowIt() {
    MAY_USE.forEach(
        (part, below) -> {
          Stream<String> others =
              MAY_USE.keySet().stream()
                  .filter(other -> !other.equals(part) && !below.contains(other));
          noClasses()
              .that()
              .resideInAPackage(INTERNAL + "." + part)
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(packages(others))
              .check(CORE);
        });
  }

  @Test
  void everyPartHasItsPlaceInThatOrder() {
    classes()
        .that()
        .resideInAPackage(INTERNAL + ".*..")
        .should()
        .resideInAnyPackage(packages(MAY_USE.keySet().stream()))
        .check(CORE);
  }

  @Test
  void internalsUseOnlyThePlainTypesOfTheApi() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + "..")
        .should()
        .dependOnClassesThat(
            belongToAnyOf(
                Seawall.class, Cache.class, DefaultCache.class, CacheBuilder.class, Guard.class))
        .check(CORE);
  }

  @Test
  void onlyTheRedisPartKnowsLettuce() {
    noClasses()
        .that(not(resideInAPackage(INTERNAL + ".redis")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.lettuce..", "io.netty..")
        .check(CORE);
  }
}
