package dev.seawall.spring.internal.values;

import java.lang.reflect.Type;
import java.util.Set;

/** The value types of one application, with what its cache would ask of them. */
record Node(ValueTypes types) {
  static Node allowing(Class<?>... allowed) {
    return new Node(new ValueTypes(Node.class.getClassLoader(), Set.of(allowed)));
  }

  /** As a method of this type would. */
  byte[] write(Type type, Object value) throws Exception {
    return types.codec().encode(new Cached(value, types.declared(type), true));
  }

  /** As a bare {@code Cache.put} would. */
  byte[] put(Object value) throws Exception {
    return types.codec().encode(new Cached(value, types.runtime(value), true));
  }

  Object read(byte[] entry) throws Exception {
    return types.codec().decode(entry).value();
  }

  Node declaring(Type type) {
    types.declared(type);
    return this;
  }
}
