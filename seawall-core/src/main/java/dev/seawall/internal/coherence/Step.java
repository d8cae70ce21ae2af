package dev.seawall.internal.coherence;

/** One thing to do to one entry, and afterwards what came of it. */
public final class Step {
  /** Where the body starts in {@link #entry()}, after the header that the script writes. */
  public static final int BODY = 23;

  private static final byte[] NOTHING = {};

  /** Each with its letter in {@code entries.lua}. */
  enum Kind {
    GET('g'),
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

  /** As {@link #get}, but the value of this version counts as missing. */
  public static Step supersede(byte[] key, long version) {
    return new Step(Kind.SUPERSEDE, key, NOTHING, version, NOTHING);
  }

  /** As {@link #get}, and the value lives this much longer. */
  public static Step touch(byte[] key, long ttlMillis) {
    return new Step(Kind.TOUCH, key, NOTHING, ttlMillis, NOTHING);
  }

  public static Step fill(byte[] key, byte[] token, long ttlMillis, byte[] body) {
    return new Step(Kind.FILL, key, token, ttlMillis, body);
  }

  public static Step renew(byte[] key, byte[] token) {
    return new Step(Kind.RENEW, key, token, 0, NOTHING);
  }

  public static Step release(byte[] key, byte[] token) {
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

  /** Of the lease that was granted. */
  public byte[] token() {
    return token;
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
