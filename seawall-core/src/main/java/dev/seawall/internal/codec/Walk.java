package dev.seawall.internal.codec;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One pass over a value: what it is for, how far it has gone, and a digest of what it has seen. */
final class Walk {
  static final int MAX_DEPTH = 256;

  /**
   * A record or list that is referred to twice is visited twice, so a small value can be a vast
   * tree.
   */
  private static final int MAX_OBJECTS = 5_000_000;

  enum Purpose {
    /** Copies a value that is known to be good, so immutable fields are not looked into. */
    COPY,
    /** Checks a decoded value. */
    CHECK,
    /** Checks, copies and digests a value that is about to be written, if it is a tree. */
    ADMIT,
    /** Checks and digests. */
    COMPARE,
    /** Digests each field apart. */
    EXPLAIN
  }

  /** Ends an admission that has met an object twice. */
  static final class NotATree extends RuntimeException {
    NotATree() {
      super(null, null, false, false);
    }
  }

  /** Null if the value is taken to be a tree. */
  final @Nullable Graph graph;

  private final Purpose purpose;
  private final int maxDepth;
  private final @Nullable Set<Object> admitted;
  private final @Nullable Map<String, Long> fieldDigests;
  private int depth;
  private int objects;
  private long digest;

  Walk(Purpose purpose, boolean isGraph) {
    this.purpose = purpose;
    graph = isGraph ? new Graph() : null;
    // How deep a walk gets in a graph depends on the order of its hash tables, which may change.
    maxDepth = isGraph && !digests() ? 2 * MAX_DEPTH : MAX_DEPTH;
    admitted =
        purpose == Purpose.ADMIT ? Collections.newSetFromMap(new IdentityHashMap<>(4)) : null;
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

  /** Notes an object that has an identity. */
  void meet(Object object) {
    if (admitted != null && !admitted.add(object)) {
      throw new NotATree();
    }
  }

  /** Lets an object be met again, as nobody could tell it from its copy by changing it. */
  void forget(Object object) {
    if (admitted != null) {
      admitted.remove(object);
    }
  }

  /** See {@link Graph#cycles}. */
  int cycles() {
    return graph == null ? 0 : graph.cycles();
  }

  void enter() {
    if (++depth > maxDepth) {
      throw new UnencodableException(
          "is nested over %d deep, or in a cycle of records and collections. Refer to ids instead."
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
    int level = graph == null ? depth : 0;
    long mixed = (hash + 0x632BE59BD9B4E019L * level + 1) * 0x9E3779B97F4A7C15L;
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
