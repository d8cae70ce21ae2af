package dev.seawall.internal.coherence;

import org.jspecify.annotations.Nullable;

/** One thing to do to one entry, and afterwards what came of it. */
public final class Step {
  /** Where the body starts in {@link #entry()}, after the header that the script writes. */
  public static final int BODY = 23;

  private static final byte[] NOTHING = {};

  /** Each with its letter in {@code entries.lua}. */
  enum Kind {
    GET('g'),
    PEEK('p'),
    SUPERSEDE('s'),
    TOUCH('t'),
    FILL('f'),
    RENEW('n'),
    RELEASE('r');

    final byte letter;

    Kind(char letter) {
      this.letter = (byte) letter;
    }
  }

  /** What came of a step. */
  public enum Status {
    /** The entry is a value. */
    VALUE,
    /** A peek found no value. */
    MISSING,
    /** A fill was not sent, as its snapshot may predate a change. The lease is still held. */
    OUTDATED,
    /** This node now holds the load lease. */
    GRANTED,
    /** Somebody else does. */
    BUSY,
    /** Nothing may be stored now: the key is being written, or Redis is out of memory. */
    BARRED,
    /** The fill, renewal or release took effect. */
    DONE,
    /** The load lease is gone. */
    LOST,
    /** Redis is out, or its reply cannot be trusted. */
    FAILED
  }

  final Kind kind;
  final byte[] key;
  final long number;
  final byte[] body;

  byte[] token;
  Status status = Status.FAILED;
  byte[] entry = NOTHING;
  @Nullable Snapshot snapshot;

  /** Of the log, when the lease was granted. */
  long head;

  /** Whether a mark, under which a commit may have landed, ran out shortly before that. */
  boolean latelyMarked;

  long version;
  long expiresAt;

  private Step(Kind kind, byte[] key, byte[] token, long number, byte[] body) {
    this.kind = kind;
    this.key = key;
    this.token = token;
    this.number = number;
    this.body = body;
  }

  /** Gets the value, or else the load lease. */
  public static Step get(byte[] key) {
    return new Step(Kind.GET, key, NOTHING, 0, NOTHING);
  }

  /** Gets the value, and takes no lease. */
  public static Step peek(byte[] key) {
    return new Step(Kind.PEEK, key, NOTHING, 0, NOTHING);
  }

  /** As {@link #get}, but the value of this version counts as missing. */
  public static Step supersede(byte[] key, long version) {
    return new Step(Kind.SUPERSEDE, key, NOTHING, version, NOTHING);
  }

  /** As {@link #get}, and the value lives this much longer. */
  public static Step touch(byte[] key, long ttlMillis) {
    return new Step(Kind.TOUCH, key, NOTHING, ttlMillis, NOTHING);
  }

  /** Stores a value under the lease that this step was granted. */
  public Step fill(long ttlMillis, byte[] value, @Nullable Snapshot from) {
    Step fill = new Step(Kind.FILL, key, token, ttlMillis, value);
    fill.snapshot = from;
    fill.head = head;
    fill.latelyMarked = latelyMarked;
    return fill;
  }

  public Step renew() {
    return new Step(Kind.RENEW, key, token, 0, NOTHING);
  }

  public Step release() {
    return new Step(Kind.RELEASE, key, token, 0, NOTHING);
  }

  /** The same read, not yet answered. */
  public Step again() {
    return new Step(kind, key, NOTHING, number, NOTHING);
  }

  /**
   * Counting from before the request was sent, and a millisecond short for Redis's rounding, makes
   * a local copy expire no later than the entry.
   */
  void expires(long expiry, long redisNow, long sentAt) {
    version = expiry;
    long left = Math.min(expiry - redisNow - 1, Long.MAX_VALUE / 2_000_000);
    expiresAt = sentAt + Math.max(left, -1000) * 1_000_000;
  }

  public Status status() {
    return status;
  }

  public byte[] entry() {
    return entry;
  }

  /** Of the value that was read or filled: its expiry on Redis's clock. */
  public long version() {
    return version;
  }

  /** The same on this node's monotonic clock. */
  public long expiresAt() {
    return expiresAt;
  }
}
