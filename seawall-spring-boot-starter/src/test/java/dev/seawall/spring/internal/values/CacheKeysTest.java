package dev.seawall.spring.internal.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.expression.spel.standard.SpelExpressionParser;

class CacheKeysTest {
  private static final String SECRET = "hunter2";

  record ByShop(long id) {}

  record ByUser(long id) {}

  static class Paged {
    int page = 2;
  }

  static final class Search extends Paged {
    String words = "tea, green";
    transient int cachedHash = 99;

    @Override
    public String toString() {
      throw new AssertionError("A key's toString must not be called.");
    }
  }

  static final class Request {
    String token = SECRET;
  }

  private static Object spel(String expression) {
    return new SpelExpressionParser().parseExpression(expression).getValue();
  }

  static Stream<Arguments> textIsTheSameOnEveryJvm() {
    return Stream.of(
        arguments(42, "42"),
        arguments(42L, "42"),
        arguments("42", "42"),
        arguments(new BigDecimal("42.00"), "42"),
        arguments("a,b]", "a,b]"),
        arguments(spel("new java.lang.StringBuilder('a')"), "a"),
        arguments(DayOfWeek.MONDAY, "MONDAY"),
        arguments(ZoneId.of("Asia/Tokyo"), "Asia/Tokyo"),
        arguments(Locale.CANADA_FRENCH, "fr_CA"),
        arguments(new java.sql.Date(0), "1970-01-01T00:00:00Z"),
        arguments(Timestamp.from(Instant.ofEpochSecond(0, 1)), "1970-01-01T00:00:00.000000001Z"),
        arguments(new SimpleKey(7, "tea, green"), "[7,tea\\, green]"),
        arguments(spel("{7, 'tea, green'}"), "[\\TOneList,[7,tea\\, green]]"),
        arguments(new SimpleKey(null, "", new int[] {1, 2}), "[\\N,\\E,[1,2]]"),
        arguments(SimpleKey.EMPTY, "[\\TNoArguments]"),
        arguments(new LinkedHashSet<>(List.of("b", "a")), "[\\TOneList,[a,b]]"),
        arguments(spel("{b: 1, a: null}"), "[\\TMap,[a,\\N],[b,1]]"),
        arguments(new ByShop(7), "[\\TByShop,7]"),
        arguments(new Search(), "[\\TSearch,tea\\, green,2]"),
        arguments(
            PageRequest.of(3, 20, Sort.by("name").descending()),
            "[\\TPageRequest,[\\TSort,[[\\TOrder,DESC,false,NATIVE,name]]],3,20]"),
        arguments(Pageable.unpaged(), "[\\TUnpaged,[\\TSort,[]]]"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource
  void textIsTheSameOnEveryJvm(Object key, String text) {
    assertThat(CacheKeys.text(key)).isEqualTo(text);
  }

  @Test
  void keysThatLookAlikeStayApart() {
    List<Object> keys =
        List.of(
            SimpleKey.EMPTY,
            List.of(),
            Map.of(),
            Optional.empty(),
            "",
            "[]",
            "\\[]",
            "\\\\[]",
            List.of(""),
            List.of(List.of()),
            List.of("[]"),
            List.of("null"),
            List.of("\\N"),
            Arrays.asList((Object) null),
            7,
            "[7]",
            List.of(7),
            Optional.of(7),
            new ByShop(7),
            new ByUser(7),
            List.of("\\TByShop", 7),
            new SimpleKey("a,b", "c"),
            new SimpleKey("a", "b,c"),
            List.of("a", "b,c"),
            Map.of("a", 1),
            List.of(List.of("a", 1)),
            PageRequest.of(0, 20, Sort.by("name")),
            PageRequest.of(0, 20, Sort.by(Sort.Order.asc("name").ignoreCase())));
    assertThat(keys.stream().map(CacheKeys::text)).doesNotHaveDuplicates();
  }

  static Stream<Arguments> refusalNamesTheTypeAndTheReason() {
    Supplier<String> lambda = () -> SECRET;
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    return Stream.of(
        arguments(null, "null key"),
        arguments(
            new SimpleKey(1, new Request()), "$Request overrides neither equals nor toString"),
        arguments(new Object(), "java.lang.Object has no stable text"),
        arguments(List.of(new AtomicLong()), "AtomicLong has no stable text"),
        arguments(lambda, "lambda"),
        arguments(loop, "cycle"),
        arguments(SECRET + "茶".repeat(1400), "over 4 KiB"),
        arguments(LongStream.range(0, 5_000).boxed().toList(), "over 4 KiB"),
        arguments(new byte[5_000], "over 4 KiB"));
  }

  @ParameterizedTest(name = "{index} {1}")
  @MethodSource
  void refusalNamesTheTypeAndTheReason(Object key, String reason) {
    assertThatExceptionOfType(NotCacheableException.class)
        .isThrownBy(() -> CacheKeys.text(key))
        .withMessageContaining(reason)
        .withMessageNotContaining(SECRET);
  }

  @Test
  void keyOfExactlyFourKibIsTaken() {
    assertThat(CacheKeys.text("a".repeat(4096))).hasSize(4096);
  }
}
