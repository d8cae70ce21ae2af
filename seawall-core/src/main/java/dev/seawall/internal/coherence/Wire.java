package dev.seawall.internal.coherence;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** The byte forms that Java and the scripts share. */
final class Wire {
  /** Raised whenever data in Redis changes its meaning. Nodes of two formats never mix. */
  static final int FORMAT = 1;

  static final byte[] YES = {'1'};
  static final byte[] NO = {'0'};

  /** The first byte of each kind of message. */
  static final byte RECORD = 'R';

  static final byte WAKE = 'W';
  static final byte ACK = 'A';
  static final byte LEFT = 'X';

  /** What {@code sync.lua} and {@code write.lua} say of the state. */
  record Summary(
      long term, long epoch, long head, long fork, int members, boolean open, boolean resettled) {
    static Summary parse(byte[] bytes) {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      return new Summary(
          in.getLong(),
          in.getLong(),
          in.getLong(),
          in.getLong(),
          in.getInt(),
          in.get() == 1,
          in.get() == 1);
    }
  }

  /**
   * One write call in the log.
   *
   * @param writer who awaits acknowledgements, or 0
   * @param targets each {@code <cache>:<key>}, or {@code <cache>} if cleared, or empty for an epoch
   */
  record LogRecord(long writer, List<byte[]> targets) {
    static LogRecord parse(ByteBuffer in) {
      in.getInt(); // Its cost, which only matters for trimming.
      long writer = in.getLong();
      List<byte[]> targets = new ArrayList<>();
      while (in.hasRemaining()) {
        byte[] target = new byte[in.getChar()];
        in.get(target);
        targets.add(target);
      }
      return new LogRecord(writer, targets);
    }
  }

  private Wire() {}

  static byte[] targets(List<byte[]> targets) {
    ByteBuffer out = ByteBuffer.allocate(targets.stream().mapToInt(t -> 2 + t.length).sum());
    targets.forEach(target -> out.putChar((char) target.length).put(target));
    return out.array();
  }

  static byte[] ack(long term, long node, long position) {
    return ByteBuffer.allocate(25).put(ACK).putLong(term).putLong(node).putLong(position).array();
  }

  static byte[] id(long id) {
    return ByteBuffer.allocate(Long.BYTES).putLong(id).array();
  }

  static byte[] nonce() {
    return id(ThreadLocalRandom.current().nextLong());
  }

  static byte[] number(long number) {
    return Long.toString(number).getBytes(US_ASCII);
  }

  static byte[] flag(boolean set) {
    return set ? YES : NO;
  }
}
