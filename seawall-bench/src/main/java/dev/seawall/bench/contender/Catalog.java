package dev.seawall.bench.contender;

import java.util.List;

/** The large immutable value. It is many objects, as one long string would cost a codec nothing. */
public record Catalog(long id, long version, List<Product> products) implements Item {}
