package dev.seawall;

import static dev.seawall.Answer.Freshness.FALLBACK;
import static dev.seawall.Answer.Freshness.FRESH;
import static dev.seawall.Priority.CRITICAL;
import static dev.seawall.Traffic.ids;
import static dev.seawall.Traffic.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.seawall.Rows.Pause;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class FallbackTest {
  private static final Answer<String> DEFAULT = new Answer<>("default", FALLBACK);

  @AutoClose private final Fleet fleet = new Fleet();
  private final ManualClock clock = new ManualClock();
  private final FailingRows rows = new FailingRows();

  private Cache<Long, String> withFallback(Seawall node) {
    return Fleet.rows(node).fallback(id -> id == 3 ? null : "default").build(rows::find);
  }

  @Test
  void answersAFailedLoadByEveryEntranceAndIsNeverCached() {
    NodePair nodes = fleet.own(new NodePair());
    Cache<Long, String> cache = withFallback(nodes.a);
    Cache<Long, String> elsewhere = withFallback(nodes.b);
    rows.down = true;

    assertThat(cache.getAnswer(1L)).isEqualTo(DEFAULT);
    assertThat(cache.get(1L)).isEqualTo("default");
    assertThat(cache.get(1L, rows::find)).isEqualTo("default");
    assertThat(cache.getAsync(1L).join()).isEqualTo("default");
    assertThat(cache.getAll(List.of(1L, 3L))).containsExactly(entry(1L, "default"));
    assertThat(cache.stats().fallbackAnswers()).isEqualTo(6);

    rows.down = false;
    assertThat(elsewhere.getAnswer(1L)).isEqualTo(new Answer<>("v1", FRESH));
    assertThat(cache.getAll(List.of(1L, 3L))).containsExactly(entry(1L, "v1"), entry(3L, "v3"));
  }

  @Test
  void answersARefusedLoadWhichWouldOtherwiseThrow() throws Exception {
    Seawall node = clock.node(fleet, Guard.builder().maxConcurrentLoads(1).maxWait(Duration.ZERO));
    Cache<Long, String> cache = withFallback(node);
    Cache<Long, String> bare = node.cache("bare", Long.class, String.class).build(rows::find);
    Pause busy = fleet.own(rows.table.pauseNextQuery());
    Future<String> read = cache.getAsync(2L);
    busy.awaitReached();

    assertThat(cache.getAnswer(1L, CRITICAL)).isEqualTo(DEFAULT);
    assertThatThrownBy(() -> bare.get(1L))
        .isInstanceOf(OverloadedException.class)
        .hasMessageContaining("'bare'");

    busy.resume();
    assertThat(outcome(read)).isEqualTo("v2");
    assertThat(cache.get(1L)).isEqualTo("v1");
    assertThat(cache.stats().refusals()).isEqualTo(1);
  }

  @Test
  void isNotCachedAsPartOfAnotherCachesValue() {
    Seawall node = clock.node(fleet);
    Cache<Long, String> inner = withFallback(node);
    Cache<Long, String> pages =
        node.cache("pages", Long.class, String.class)
            .fallback(id -> "default")
            .build(id -> "page of " + (id == 1 ? inner.get(id) : inner.getAsync(id).join()));
    rows.down = true;
    assertThat(List.of(pages.getAnswer(1L), pages.getAnswer(2L))).containsOnly(DEFAULT);

    rows.down = false;
    assertThat(pages.getAll(ids(1, 2)).values()).containsExactly("page of v1", "page of v2");
  }

  @Test
  void isNotGivenForAnAbsentKeyOrAnError() {
    Cache<Long, String> cache = withFallback(clock.node(fleet));
    Loader<Long, String> broken =
        id -> {
          throw new NoClassDefFoundError();
        };
    assertThat(cache.getAnswer(2_000L)).isEqualTo(new Answer<>(null, FRESH));
    assertThatThrownBy(() -> cache.get(1L, broken)).isInstanceOf(NoClassDefFoundError.class);
  }
}
