package dev.seawall.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.docs.Page.Block;
import dev.seawall.testkit.MariaDbServer;
import dev.seawall.testkit.RedisServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SamplesTest {
  @AutoClose static final RedisServer REDIS = RedisServer.start();

  @AutoClose
  static final MariaDbServer DATABASE =
      MariaDbServer.start(
          "--log-bin=log", "--server-id=1", "--binlog-format=ROW", "--binlog-row-metadata=FULL");

  @TempDir Path directory;

  static Stream<Block> samples() throws IOException {
    return Page.all().stream().flatMap(page -> page.blocks("java").stream());
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everySampleRunsAndPrintsWhatItsPageSays(Block block) throws Exception {
    assertRuns(block);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          products.put(42L, product);                         | does not compile
          seawall.cache("a", Long.class, Long.class).maxBatch(0); | maxBatch
          System.out.println(products.get(42L).name()); // => Milk | Milk
          Seawall.builder().redis("redis://127.0.0.1:1");     | redis://127.0.0.1:1
          """)
  void aRottenSampleIsFound(String code, String complaint) {
    Block block = Page.of("```java\n" + code + "\n```").blocks().get(0);
    assertThatThrownBy(() -> assertRuns(block)).hasStackTraceContaining(complaint);
  }

  @Test
  void theAlertRulesNameMetersThatPrometheusGets() {
    Page page = Page.named("docs/metrics.md");
    try (Shop shop = new Shop(REDIS.uri(), DATABASE.jdbcUrl());
        var context =
            shop.boot(
                Object.class,
                "seawall.outbox.enabled=true",
                "seawall.feed.url=" + shop.jdbcUrl,
                "seawall.feed.mappings[0].table=product",
                "seawall.feed.mappings[0].cache=shop-products",
                "seawall.feed.mappings[0].columns=id")) {
      List<String> scraped =
          Matches.of("^(seawall_\\w+)", context.getBean(PrometheusMeterRegistry.class).scrape());

      assertThat(metersIn(page)).isNotEmpty().isSubsetOf(scraped);
      assertThat(scraped)
          .doesNotContainAnyElementsOf(metersIn(page.replace("seawall_", "seawall_x")));
    }
  }

  private static List<String> metersIn(Page page) {
    return Matches.of("(seawall_\\w+)", page.blocks("yaml").get(0).code());
  }

  private void assertRuns(Block block) throws Exception {
    PrintStream console = System.out;
    var output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try {
      new Sample(block, REDIS.uri(), DATABASE.jdbcUrl(), directory).run();
    } finally {
      System.setOut(console);
    }
    List<String> promised = Matches.of("// => (.*)", block.code());
    assertThat(output.toString(UTF_8).lines().filter(promised::contains))
        .as("%s printed:%n%s", block, output.toString(UTF_8))
        .containsExactlyElementsOf(promised);
  }
}
