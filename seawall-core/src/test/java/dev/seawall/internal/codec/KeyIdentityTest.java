package dev.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.TypeToken;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random keys from small alphabets, so that equal and nearly equal ones are frequent. */
class KeyIdentityTest {
  private static final int KEYS = 5_000;
  private static final List<String> PIECES =
      List.of(
          "a", ",", ", ", "[", "]", "\\", "N", "E", "{", "}", ":", "?", "缓", "\uD83D", "\uDE00",
          "\uFFFF", "d83d", "\0");
  private static final List<String> ZONES = ZoneId.getAvailableZoneIds().stream().sorted().toList();

  private final Random random = new Random(20_240_229);

  record Composite(String first, List<List<String>> middle, String last) {}

  record Moment(ZonedDateTime time, Duration length) {}

  @Test
  void stringsAreOneKeyExactlyWhenEqual() {
    check(String.class, this::string, key -> key);
  }

  @Test
  void compositesAreOneKeyExactlyWhenEqual() {
    Supplier<List<String>> inner = () -> list(() -> orNull(this::string));
    check(
        Composite.class,
        () ->
            new Composite(orNull(this::string), orNull(() -> list(() -> orNull(inner))), string()),
        key -> key);
    check(new TypeToken<List<String>>() {}.type(), inner, key -> key);
  }

  @Test
  void decimalsAreOneKeyExactlyWhenNumericallyEqual() {
    check(
        BigDecimal.class,
        () -> BigDecimal.valueOf(random.nextInt(-120, 120), random.nextInt(-45, 45)),
        BigDecimal::stripTrailingZeros);
  }

  @Test
  void floatingPointNumbersKeepEveryBit() {
    check(Double.class, () -> Double.longBitsToDouble(random.nextLong()), key -> key);
    check(Float.class, () -> Float.intBitsToFloat(random.nextInt()), key -> key);
  }

  @Test
  void timesKeepTheirZoneAndOffset() {
    check(
        Moment.class,
        () ->
            new Moment(
                Instant.ofEpochMilli(random.nextLong() >> random.nextInt(8, 30))
                    .atZone(ZoneId.of(ZONES.get(random.nextInt(ZONES.size())))),
                Duration.ofNanos(random.nextLong() >> random.nextInt(64))),
        key -> key);
  }

  @Test
  void theCheckCatchesAnEncodingByToString() {
    assertThatThrownBy(() -> assertOneToOne(() -> list(this::string), key -> key, Object::toString))
        .isInstanceOf(AssertionError.class);
  }

  private <K> void check(Type type, Supplier<K> keys, Function<K, Object> identity) {
    KeyCodec<K> codec = KeyCodec.of(type);
    assertOneToOne(
        keys,
        identity,
        key -> {
          byte[] bytes = codec.encode(key);
          K decoded = codec.decode(bytes);
          assertThat(identity.apply(decoded)).isEqualTo(identity.apply(key));
          assertThat(codec.canonical(key, bytes)).isEqualTo(decoded).hasSameHashCodeAs(decoded);
          assertThat(codec.hash(decoded)).isEqualTo(codec.hash(key));
          String text = new String(bytes, UTF_8);
          assertThat(text.getBytes(UTF_8)).as("well-formed UTF-8").isEqualTo(bytes);
          return text;
        });
  }

  private static <K> void assertOneToOne(
      Supplier<K> keys, Function<K, Object> identity, Function<K, String> encoding) {
    Map<String, Object> byText = new HashMap<>();
    Map<Object, String> byKey = new HashMap<>();
    for (int i = 0; i < KEYS; i++) {
      K key = keys.get();
      Object same = identity.apply(key);
      String text = encoding.apply(key);
      assertThat(byText.computeIfAbsent(text, absent -> same)).isEqualTo(same);
      assertThat(byKey.computeIfAbsent(same, absent -> text)).isEqualTo(text);
    }
  }

  private String string() {
    return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
        .limit(random.nextInt(4))
        .collect(Collectors.joining());
  }

  private <T> List<T> list(Supplier<T> elements) {
    return Stream.generate(elements).limit(random.nextInt(3)).toList();
  }

  private <T> T orNull(Supplier<T> value) {
    return random.nextInt(6) == 0 ? null : value.get();
  }
}
