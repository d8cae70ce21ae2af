package dev.seawall.bench.contender;

import java.util.List;

/** {@link Catalog} with a list and products that a caller could change. */
public final class MutableCatalog implements Item {
  public long id;
  public long version;
  public List<MutableProduct> products = List.of();

  static MutableCatalog of(long id, long version, List<MutableProduct> products) {
    MutableCatalog catalog = new MutableCatalog();
    catalog.id = id;
    catalog.version = version;
    catalog.products = products;
    return catalog;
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
