package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;

/** The bytes of one read from a socket, and what the faults have decided about them. */
final class Chunk {
  enum Direction {
    REQUEST,
    REPLY
  }

  final Direction direction;

  /** Empty at the end of the stream, which is delayed, held and lost like any other chunk. */
  final byte[] bytes;

  final List<Hold> holds = new ArrayList<>(0);
  long dueNanos = System.nanoTime();

  Chunk(Direction direction, byte[] bytes) {
    this.direction = direction;
    this.bytes = bytes;
  }

  String text() {
    return new String(bytes, ISO_8859_1);
  }

  boolean isRequestWith(String text) {
    return direction == Direction.REQUEST && text().contains(text);
  }
}
