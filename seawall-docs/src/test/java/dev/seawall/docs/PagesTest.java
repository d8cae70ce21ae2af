package dev.seawall.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.docs.Page.Block;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PagesTest {
  private static final Set<String> CHECKED = Set.of("java", "yaml", "properties", "xml");
  private static final Set<String> NOT_CODE = Set.of("sh", "text", "json", "mermaid");

  private final Page english = Page.named("README.md");
  private final Page chinese = Page.named("README.zh-CN.md");

  @ParameterizedTest
  @MethodSource("dev.seawall.docs.Page#all")
  void linksLanguagesAndArtifactsExist(Page page) {
    assertThat(brokenLinks(page)).as("broken links in %s", page).isEmpty();
    assertThat(uncheckedBlocks(page)).as("blocks of no known language").isEmpty();
    assertThat(wrongArtifacts(page)).as("unknown artifacts or versions in %s", page).isEmpty();
  }

  @Test
  void aMissingPageAnchorOrPictureIsFound() {
    Page page =
        Page.of(
            "# The `top`\n[a](#the-top) [b](#gone) [c](gone.md) [d](README.md#gone) ![e](gone.png)");
    assertThat(brokenLinks(page)).containsExactly("#gone", "gone.md", "README.md#gone", "gone.png");
  }

  @Test
  void aBlockThatNoCheckCoversIsFound() {
    assertThat(uncheckedBlocks(Page.of("```\na\n```\n```Java\nb\n```\n```sh\nc\n```"))).hasSize(2);
  }

  @Test
  void aWrongArtifactOrVersionIsFound() {
    Page page =
        Page.of(
            "`dev.seawall:seawall-core:0.0.9` <artifactId>seawall-gone</artifactId>"
                + " <artifactId>seawall-bom</artifactId>\n <version>0.0.8</version>");
    assertThat(wrongArtifacts(page)).containsExactly("seawall-gone", "0.0.9", "0.0.8");
  }

  @Test
  void theReadmeLeadsToEveryPage() throws Exception {
    assertThat(Page.all())
        .map(Page::toString)
        .filteredOn(name -> !name.equals("README.md"))
        .isSubsetOf(english.links());
  }

  @Test
  void bothReadmesHaveTheSameCodeHeadingsAndLinks() {
    assertThat(skeleton(chinese)).isEqualTo(skeleton(english));
  }

  @Test
  void aTwinThatFallsBehindIsFound() {
    assertThat(
            List.of(
                english.replace("42L", "43L"),
                english.replace("=> Tea", "=> Milk"),
                english.replace("## Limits", "### Limits"),
                english.replace("docs/chaos.md", "docs/guard.md")))
        .allSatisfy(changed -> assertThat(skeleton(changed)).isNotEqualTo(skeleton(english)));
  }

  /** All that a translation keeps. It may translate comments, but not what a sample prints. */
  private static List<List<?>> skeleton(Page page) {
    return List.of(
        page.headingLevels(),
        page.blocks().stream()
            .map(block -> block.language() + block.code().replaceAll(" +(//|#) (?!=>).*", ""))
            .toList(),
        page.links().stream().filter(link -> !link.startsWith("README")).toList());
  }

  private static List<String> brokenLinks(Page page) {
    return page.links().stream()
        .filter(link -> !link.startsWith("https://") && !resolves(page, link))
        .toList();
  }

  private static boolean resolves(Page page, String link) {
    String[] parts = link.split("#", 2);
    if (parts[0].isEmpty()) {
      return page.anchors().contains(parts[1]);
    }
    Path target = page.path().resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
  }

  private static List<Block> uncheckedBlocks(Page page) {
    return page.blocks().stream()
        .filter(block -> !CHECKED.contains(block.language()))
        .filter(block -> !NOT_CODE.contains(block.language()))
        .toList();
  }

  private static List<String> wrongArtifacts(Page page) {
    List<String> names = Matches.of("(?:dev\\.seawall:|<artifactId>)(seawall[\\w-]*)", page.text());
    List<String> versions =
        Matches.of("seawall-[a-z-]+(?::|</artifactId>\\s*<version>)(\\d[\\w.-]*)", page.text());
    return Stream.concat(
            names.stream().filter(name -> !Files.exists(Page.ROOT.resolve(name + "/pom.xml"))),
            versions.stream().filter(v -> !v.equals(System.getProperty("seawall.docs.version"))))
        .toList();
  }
}
