package dev.seawall.bench.contender;

/** What a cache is keyed by. Each key holds the id of its row. */
public enum KeyShape {
  LONG(Long.class),
  STRING(String.class),
  COMPOSITE(Listing.class);

  private static final String PREFIX = "product/en-GB/";

  /** The composite key. Peers that need a key as text take its short {@code toString}. */
  public record Listing(int shop, String locale, long id) {
    @Override
    public String toString() {
      return shop + "/" + locale + "/" + id;
    }
  }

  private final Class<?> type;

  KeyShape(Class<?> type) {
    this.type = type;
  }

  public Class<?> type() {
    return type;
  }

  public Object key(long id) {
    return switch (this) {
      case LONG -> Long.valueOf(id);
      case STRING -> PREFIX + id;
      case COMPOSITE -> new Listing((int) (id % 7), "en-GB", id);
    };
  }

  /** The reverse of {@link #key}. */
  public long id(Object key) {
    return switch (this) {
      case LONG -> (Long) key;
      case STRING -> Long.parseLong((String) key, PREFIX.length(), ((String) key).length(), 10);
      case COMPOSITE -> ((Listing) key).id();
    };
  }
}
