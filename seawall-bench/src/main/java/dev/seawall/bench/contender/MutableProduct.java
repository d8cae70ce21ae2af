package dev.seawall.bench.contender;

/** {@link Product} with fields that a caller could change, so that sharing it is unsafe. */
public final class MutableProduct implements Item {
  public long id;
  public long version;
  public long cents;
  public String name = "";
  public String description = "";

  static MutableProduct of(Product product) {
    MutableProduct copy = new MutableProduct();
    copy.id = product.id();
    copy.version = product.version();
    copy.cents = product.cents();
    copy.name = product.name();
    copy.description = product.description();
    return copy;
  }

  Product freeze() {
    return new Product(id, version, cents, name, description);
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public long version() {
    return version;
  }
}
