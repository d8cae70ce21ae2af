package dev.seawall.bench.contender;

/** {@link Product} with fields that a caller could change, so that sharing it is unsafe. */
public final class MutableProduct implements Item {
  public long id;
  public long version;
  public long cents;
  public String name = "";
  public String description = "";

  /** The same row as {@link Product#of}. */
  public static MutableProduct of(long id, long version) {
    Product product = Product.of(id, version);
    MutableProduct copy = new MutableProduct();
    copy.id = id;
    copy.version = version;
    copy.cents = product.cents();
    copy.name = product.name();
    copy.description = product.description();
    return copy;
  }

  @Override
  public long version() {
    return version;
  }
}
