package dev.seawall.internal.codec;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key with no parts. Its text is one that the JDK specifies, or that {@link Decimals} does. */
record ScalarKey(
    Class<?> type, Function<Object, String> writer, Function<String, ?> reader, boolean exact)
    implements KeyForm {
  private static final DateTimeFormatter MONTH =
      DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT);

  private static final Map<Class<?>, ScalarKey> KNOWN =
      Stream.of(
              plain(String.class, identity()),
              plain(Long.class, Long::valueOf),
              plain(Integer.class, Integer::valueOf),
              plain(Short.class, Short::valueOf),
              plain(Byte.class, Byte::valueOf),
              plain(Boolean.class, Boolean::valueOf),
              plain(Character.class, text -> text.charAt(0)),
              plain(UUID.class, UUID::fromString),
              plain(Instant.class, Instant::parse),
              plain(LocalDate.class, LocalDate::parse),
              plain(LocalTime.class, LocalTime::parse),
              plain(LocalDateTime.class, LocalDateTime::parse),
              plain(OffsetTime.class, OffsetTime::parse),
              plain(OffsetDateTime.class, OffsetDateTime::parse),
              plain(ZonedDateTime.class, ScalarKey::parseZoned),
              plain(Duration.class, Duration::parse),
              plain(Period.class, Period::parse),
              plain(MonthDay.class, MonthDay::parse),
              plain(Year.class, text -> Year.of(Integer.parseInt(text))),
              plain(ZoneId.class, ZoneId::of),
              plain(ZoneOffset.class, ZoneOffset::of),
              written(YearMonth.class, MONTH::format, text -> YearMonth.parse(text, MONTH), true),
              // A BigInteger may be a subclass, with an equals of its own.
              written(BigInteger.class, Decimals::ofInteger, BigInteger::new, false),
              written(BigDecimal.class, Decimals::ofDecimal, BigDecimal::new, false),
              written(Double.class, Decimals::ofDouble, Double::valueOf, false),
              written(Float.class, Decimals::ofFloat, Float::valueOf, false))
          .collect(toUnmodifiableMap(ScalarKey::type, identity()));

  static @Nullable ScalarKey of(Class<?> type) {
    if (!type.isEnum()) {
      return KNOWN.get(type);
    }
    Function<Object, String> name = constant -> ((Enum<?>) constant).name();
    Map<String, Object> constants =
        Stream.of(type.getEnumConstants()).collect(toUnmodifiableMap(name, identity()));
    return new ScalarKey(type, name, constants::get, true);
  }

  private static <T> ScalarKey plain(Class<T> type, Function<String, T> reader) {
    return new ScalarKey(type, Object::toString, reader, true);
  }

  private static <T> ScalarKey written(
      Class<T> type, Function<T, String> writer, Function<String, T> reader, boolean exact) {
    return new ScalarKey(type, writer.compose(type::cast), reader, exact);
  }

  /** {@link ZonedDateTime#parse} does not read back every zone that {@link ZoneId#of} accepts. */
  private static ZonedDateTime parseZoned(String text) {
    int zone = text.indexOf('[');
    return zone < 0
        ? OffsetDateTime.parse(text).toZonedDateTime()
        : OffsetDateTime.parse(text.substring(0, zone))
            .atZoneSameInstant(ZoneId.of(text.substring(zone + 1, text.length() - 1)));
  }

  @Override
  public String format(Object part) {
    return writer.apply(KeyForm.cast(type, part));
  }

  @Override
  public Object parse(String text) {
    Object part = reader.apply(text);
    if (part == null) {
      throw new IllegalArgumentException(type.getName() + " has no such constant.");
    }
    return part;
  }
}
