package dev.seawall.cdc.internal.wal;

import dev.seawall.cdc.internal.source.PositionLost;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * A position in the WAL.
 *
 * @param lsn the end of a commit
 * @param shapes the {@link Table#shape} of each table while the log up to there was read
 */
record WalPlace(long lsn, String shapes) {
  private static final Pattern TEXT =
      Pattern.compile("wal (\\p{XDigit}{1,8}/\\p{XDigit}{1,8}) (.*)");

  static WalPlace parse(String text) throws PositionLost {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new PositionLost("the stored position is none in a WAL");
    }
    return new WalPlace(LogSequenceNumber.valueOf(parts.group(1)).asLong(), parts.group(2));
  }

  String lsnText() {
    return LogSequenceNumber.valueOf(lsn).asString();
  }

  String text() {
    return "wal " + lsnText() + " " + shapes;
  }
}
