package dev.seawall.cdc.internal.binlog;

import dev.seawall.cdc.internal.mapping.ColumnText;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives the client library's cells their meaning, by the declared type of their column. */
final class Cells {
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Map<String, String> CHARSETS =
      Map.of(
          "utf8mb4", "UTF-8",
          "utf8mb3", "UTF-8",
          "utf8", "UTF-8",
          "ascii", "US-ASCII",
          "latin1", "windows-1252",
          "gbk", "GBK",
          "gb2312", "GB2312",
          "gb18030", "GB18030");
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

  /** The library counts earlier days by the Julian calendar. */
  private static final Instant GREGORIAN = Instant.parse("1583-01-01T00:00:00Z");

  private Cells() {}

  /**
   * Returns the function from a cell to its {@link ColumnText}, or null if no key has this type.
   *
   * @param type such as {@code int}
   * @param declared such as {@code int(10) unsigned}
   */
  static @Nullable Function<Object, String> reader(String type, String declared, String charset) {
    Integer bits = INTEGER_BITS.get(type);
    if (bits != null && declared.contains("unsigned")) {
      return cell -> Long.toUnsignedString(((Number) cell).longValue() & (-1L >>> (64 - bits)));
    }
    return switch (type) {
      case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year" -> ColumnText::of;
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> text(charset);
      case "binary", "varbinary", "uuid" -> uuid(declared);
      case "bit" ->
          declared.equals("bit(1)") ? cell -> String.valueOf(((BitSet) cell).get(0)) : null;
      case "enum" -> label(declared);
      case "date" -> cell -> LocalDate.ofInstant(instant(cell), ZoneOffset.UTC).toString();
      case "datetime" -> cell -> LocalDateTime.ofInstant(instant(cell), ZoneOffset.UTC).toString();
      case "timestamp" -> cell -> instant(cell).toString();
      default -> null;
    };
  }

  private static @Nullable Function<Object, String> text(String charset) {
    String name = CHARSETS.get(charset);
    if (name == null) {
      return null;
    }
    Charset encoding = Charset.forName(name);
    return cell -> {
      try {
        return encoding.newDecoder().decode(ByteBuffer.wrap((byte[]) cell)).toString();
      } catch (CharacterCodingException e) {
        // The server knows characters that Java does not, and a substitute would be another key.
        throw new UncheckedIOException(e);
      }
    };
  }

  private static @Nullable Function<Object, String> uuid(String declared) {
    return switch (declared) {
      case "varbinary(16)" -> ColumnText::of;
      // The binlog leaves out the zeros at the end.
      case "binary(16)", "uuid" ->
          cell -> ColumnText.of(Arrays.copyOf((byte[]) cell, ColumnText.UUID_BYTES));
      default -> null;
    };
  }

  private static Function<Object, String> label(String declared) {
    List<String> labels =
        LABEL
            .matcher(declared)
            .results()
            .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
            .toList();
    return cell -> labels.get((Integer) cell - 1);
  }

  private static Instant instant(Object micros) {
    Instant instant = Instant.EPOCH.plus((Long) micros, ChronoUnit.MICROS);
    if (instant.isBefore(GREGORIAN)) {
      throw new IllegalArgumentException("The date is too early");
    }
    return instant;
  }
}
