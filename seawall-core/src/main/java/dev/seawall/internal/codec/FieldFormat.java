package dev.seawall.internal.codec;

import dev.seawall.internal.codec.Walk.Purpose;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The built-in format: an object's fields, written by Fory.
 *
 * <p>Fory goes by the classes that it meets, not by declared types, so a {@link Walk} stands on
 * each side of it. Before writing, one refuses what is outside the schema and turns views into
 * plain collections. After reading, one checks every part against its declared type.
 *
 * <p>Most values are trees, and cost no bookkeeping to read or copy. One that refers to an object
 * twice is a {@link Graph}: it is written as its unfilled sets and maps, followed by its root.
 */
final class FieldFormat implements Format {
  /** Precedes a graph. Fory's own first byte is never this. */
  private static final byte GRAPH = 'G';

  private final String schema;
  private final Slot root;
  private final Catalog catalog;

  /** A value is written or read before it is copied, so until this is set all are trees. */
  private volatile boolean metGraph;

  FieldFormat(Generic type, Schema schema, Shapes shapes) {
    this.schema = ForySetup.FORMAT + "\n" + schema.description();
    root = new Slot(type, shapes);
    catalog = shapes.catalog;
  }

  @Override
  public String schema() {
    return schema;
  }

  @Override
  public byte[] write(Object value) {
    try {
      try {
        return writeTree(value);
      } catch (Walk.NotATree e) {
        return writeGraph(value);
      }
    } catch (UnencodableException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      // A hashCode that follows a cycle overflows the stack.
      throw new UnencodableException(
          "could not be written and read back (" + e.getClass().getName() + "). Use a Codec.", e);
    }
  }

  @Override
  public Object read(byte[] bytes, int offset, int length) {
    boolean graph = length > 0 && bytes[offset] == GRAPH;
    return walk(parse(bytes, offset, length, graph), new Walk(Purpose.CHECK, graph));
  }

  @Override
  public Object copy(Object value) {
    var walk = new Walk(Purpose.COPY, metGraph);
    Object copy = walk(value, walk);
    if (walk.graph != null) {
      Filling.complete(walk.graph.unfilled);
    }
    return copy;
  }

  /** Unlike the bytes, it does not depend on the order in which a set or a map was filled. */
  @Override
  public long digest(Object value) {
    var walk = new Walk(Purpose.COMPARE, metGraph);
    walk(value, walk);
    return walk.digest();
  }

  private byte[] writeTree(Object value) {
    var before = new Walk(Purpose.ADMIT, false);
    Object plain = walk(value, before);
    return tried(catalog.edition().trees().write(plain), value, before);
  }

  private byte[] writeGraph(Object value) {
    var before = new Walk(Purpose.COMPARE, true);
    walk(value, before);
    var copying = new Walk(Purpose.COPY, true);
    Object plain = walk(value, copying);
    List<Object> parts = new ArrayList<>(Objects.requireNonNull(copying.graph).unfilled);
    parts.add(plain);
    byte[] body = catalog.edition().graphs().write(parts);
    return tried(ByteBuffer.allocate(1 + body.length).put(GRAPH).put(body).array(), value, before);
  }

  /** Constructors and accessors are user code: only a trial shows that they keep the state. */
  private byte[] tried(byte[] bytes, Object value, Walk before) {
    boolean graph = before.graph != null;
    Object back = parse(bytes, 0, bytes.length, graph);
    var after = new Walk(Purpose.COMPARE, graph);
    walk(back, after);
    if (before.digest() != after.digest()) {
      throw difference(value, back, graph);
    }
    return bytes;
  }

  private Object parse(byte[] bytes, int offset, int length, boolean graph) {
    if (!graph) {
      return catalog.edition().trees().read(bytes, offset, length);
    }
    metGraph = true;
    try {
      List<Object> parts =
          new ArrayList<>((List<?>) catalog.edition().graphs().read(bytes, offset + 1, length - 1));
      Object value = parts.remove(parts.size() - 1);
      Filling.complete(parts);
      return value;
    } catch (StackOverflowError e) {
      throw new UnencodableException(
          "has a hashCode that follows a cycle without end. Base it on an id.", e);
    }
  }

  private Object walk(Object value, Walk walk) {
    return Objects.requireNonNull(root.visit(value, walk));
  }

  private UnencodableException difference(Object value, Object back, boolean graph) {
    var before = new Walk(Purpose.EXPLAIN, graph);
    var after = new Walk(Purpose.EXPLAIN, graph);
    walk(value, before);
    walk(back, after);
    var failure =
        new UnencodableException(
            "would come back changed, as when a record's constructor or accessor alters a component."
                + " Keep it as it is, or use a Codec.");
    return before.firstDifference(after).map(failure::in).orElse(failure);
  }
}
