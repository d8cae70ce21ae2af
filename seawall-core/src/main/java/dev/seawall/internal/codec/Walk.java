package dev.seawall.internal.codec;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over a value: what it is for, how far it has gone, and a digest of what it has seen. */
final class Walk {
  static final int MAX_DEPTH = 256;

  /** A part that is referred to twice is visited twice, so a small graph can be a vast tree. */
  private static final int MAX_OBJECTS = 5_000_000;

  enum Purpose {
    /** Copies a value that is known to be good, so immutable fields are not looked into. */
    COPY,
    /** Checks a decoded value. */
    CHECK,
    /** Checks, copies and digests a value that is about to be written. */
    ADMIT,
    /** Checks and digests. */
    COMPARE,
    /** Digests each field apart. */
    EXPLAIN
  }

  private final Purpose purpose;
  private final @Nullable Map<String, Long> fieldDigests;
  private int depth;
  private int objects;
  private long digest;

  Walk(Purpose purpose) {
    this.purpose = purpose;
    fieldDigests = purpose == Purpose.EXPLAIN ? new LinkedHashMap<>() : null;
  }

  boolean checks() {
    return purpose != Purpose.COPY;
  }

  boolean copies() {
    return purpose == Purpose.COPY || purpose == Purpose.ADMIT;
  }

  boolean digests() {
    return purpose != Purpose.COPY && purpose != Purpose.CHECK;
  }

  void enter() {
    if (++depth > MAX_DEPTH) {
      throw new UnencodableException(
          "is part of a cycle, or nested over %d deep. Hold an id in place of the reference back."
              .formatted(MAX_DEPTH));
    }
    if (++objects > MAX_OBJECTS) {
      throw new UnencodableException(
          "takes the value over %d objects, counting a shared one each time. Cache smaller values."
              .formatted(MAX_OBJECTS));
    }
  }

  void leave() {
    depth--;
  }

  /** Adds a leaf's hash code. A sum, since a hash table may come back in another order. */
  void add(int hash) {
    long mixed = (hash + 0x632BE59BD9B4E019L * depth + 1) * 0x9E3779B97F4A7C15L;
    digest += mixed ^ (mixed >>> 29);
  }

  long digest() {
    return digest;
  }

  /** Credits a field with what was added since the digest was {@code start}. */
  void credit(String field, long start) {
    if (fieldDigests != null) {
      fieldDigests.merge(field, digest - start, Long::sum);
    }
  }

  /** A field is credited after those inside it, so the first that differs is the innermost. */
  Optional<String> firstDifference(Walk other) {
    Map<String, Long> theirs = other.fieldDigests;
    return fieldDigests == null || theirs == null
        ? Optional.empty()
        : fieldDigests.entrySet().stream()
            .filter(field -> !field.getValue().equals(theirs.get(field.getKey())))
            .map(Map.Entry::getKey)
            .findFirst();
  }
}
