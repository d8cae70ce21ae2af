package dev.seawall.testkit;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;

/**
 * The rules for the packages of a published module. Each throws an {@link AssertionError} that
 * lists what breaks it. A part is a package's name below {@code root}; the empty name is the root.
 */
public record PackageRules(String root, JavaClasses code) {
  private static final String INTERNAL = "dev.seawall..internal..";

  /** The rules for the module that holds {@code type}, which is in its root package. */
  public static PackageRules ofModuleWith(Class<?> type) {
    return new PackageRules(
        type.getPackageName(),
        new ClassFileImporter()
            .withImportOption(location -> !location.contains("/META-INF/"))
            .importUrl(type.getProtectionDomain().getCodeSource().getLocation()));
  }

  /** What holds in every module. */
  public void checkConventions() {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAPackage(INTERNAL).and(describe("are another module's", type -> !owns(type))))
        .check(code);
    noMembers()
        .that(describe("are part of the API", PackageRules::isApi))
        .should(be(describe("declared with an internal type", PackageRules::showsInternals)))
        .allowEmptyShould(true)
        .check(code);
    noClasses().should().resideInAnyPackage("..util..", "..support..").check(code);
    classes()
        .should(
            be(
                describe(
                    "in a @NullMarked package",
                    (JavaClass type) -> type.getPackage().isAnnotatedWith(NullMarked.class))))
        .check(code);
    noFields()
        .that()
        .areStatic()
        .should()
        .haveRawType(assignableTo(Executor.class))
        .allowEmptyShould(true)
        .check(code);
  }

  /**
   * Every package below {@code base} is a key of {@code mayUse}, and uses no other key than those
   * it is given.
   */
  public void checkOrder(String base, Map<String, Set<String>> mayUse) {
    String prefix = base.isEmpty() ? "" : base + ".";
    classes()
        .that()
        .resideInAPackage(root + "." + prefix + "*..")
        .should()
        .resideInAnyPackage(packages(prefix, mayUse.keySet()))
        .check(code);
    mayUse.forEach(
        (part, below) -> {
          Collection<String> others =
              mayUse.keySet().stream()
                  .filter(other -> !other.equals(part) && !below.contains(other))
                  .toList();
          noClasses()
              .that()
              .resideInAnyPackage(packages(prefix, Set.of(part)))
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(packages(prefix, others))
              .check(code);
        });
  }

  /** No other than these parts use the packages that {@code library} matches. */
  public void checkOnlyUsers(String library, String... parts) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages("", Set.of(parts)))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(code);
  }

  /** The module uses no class but its own, JSpecify's, and those of these packages. */
  public void checkUsesOnly(String... packages) {
    classes()
        .should()
        .onlyDependOnClassesThat(
            JavaClass.Predicates.resideInAnyPackage(packages)
                .or(resideInAPackage("org.jspecify.."))
                .or(describe("are its own", type -> owns(type))))
        .check(code);
  }

  private String[] packages(String prefix, Collection<String> parts) {
    return parts.stream()
        .map(part -> part.isEmpty() ? root : root + "." + prefix + part)
        .toArray(String[]::new);
  }

  private boolean owns(JavaClass type) {
    return code.contain(type.getBaseComponentType().getName());
  }

  private static boolean isApi(JavaMember member) {
    return member.getModifiers().contains(JavaModifier.PUBLIC)
        && !resideInAPackage(INTERNAL).test(member.getOwner())
        && Stream.iterate(
                member.getOwner(),
                type -> type != null,
                type -> type.getEnclosingClass().orElse(null))
            .allMatch(type -> type.getModifiers().contains(JavaModifier.PUBLIC));
  }

  private static boolean showsInternals(JavaMember member) {
    return member.getAllInvolvedRawTypes().stream().anyMatch(resideInAPackage(INTERNAL));
  }
}
