package dev.seawall.cdc.internal.binlog;

import dev.seawall.cdc.internal.source.PositionLost;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A position in the binlog.
 *
 * @param origin the server's id and the file's time of creation. Another server, or this one after
 *     a reset, has files of the same names.
 * @param offset of the next event
 * @param file the file's name
 */
record Place(String origin, long offset, String file) {
  private static final Pattern TEXT = Pattern.compile("binlog (\\S+) (\\d{1,18}) (.+)");

  static Place parse(String text) throws PositionLost {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new PositionLost("the stored position is none in a binlog");
    }
    return new Place(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3));
  }

  String text() {
    return "binlog " + origin + " " + offset + " " + file;
  }
}
