package dev.seawall.internal.codec;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.fory.config.Config;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.ClassResolver;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.Serializer;
import org.apache.fory.serializer.collection.CollectionSerializer;
import org.apache.fory.serializer.collection.MapSerializers;

/** Stand-ins for the few serializers of Fory's that lose something or allow too much. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Fory declares collections and maps raw.
final class ForySerializers {
  private ForySerializers() {}

  static Serializer<?> forbidding(TypeResolver resolver, Class<?> type) {
    if (Collection.class.isAssignableFrom(type)) {
      return new CollectionSerializer(resolver, type) {
        @Override
        public Collection newCollection(ReadContext context, boolean elementsTakeBytes) {
          throw forbidden(type);
        }
      };
    }
    return new Serializer(resolver.getConfig(), type) {
      @Override
      public void write(WriteContext context, Object value) {
        throw forbidden(type);
      }

      @Override
      public Object read(ReadContext context) {
        throw forbidden(type);
      }
    };
  }

  private static IllegalArgumentException forbidden(Class<?> type) {
    return new IllegalArgumentException("The entry holds a " + type.getName() + ".");
  }

  static final class Text<T> extends Serializer<T> {
    private final Function<T, String> writer;
    private final Function<String, ?> reader;

    Text(Config config, Class<T> type, Function<T, String> writer, Function<String, ?> reader) {
      super(config, type, /* needToWriteRef= */ false, /* immutable= */ true);
      this.writer = writer;
      this.reader = reader;
    }

    @Override
    public void write(WriteContext context, T value) {
      context.writeString(writer.apply(value));
    }

    @Override
    public T read(ReadContext context) {
      T value = type.cast(reader.apply(context.readString()));
      if (value instanceof Comparator) {
        // In a graph, the set that it sorts would otherwise take its place in the table of objects.
        context.reference(value);
      }
      return value;
    }
  }

  /** Fory rebuilds the result of {@code Stream.toList()} with {@code List.of}, which bars nulls. */
  static final class FrozenList extends CollectionSerializer {
    FrozenList(TypeResolver resolver) {
      super(resolver, List.of().getClass(), true);
    }

    @Override
    public Collection newCollection(ReadContext context, boolean elementsTakeBytes) {
      int size = readCollectionSize(context, context.getBuffer(), elementsTakeBytes);
      setNumElements(size);
      return new ArrayList<>(size);
    }

    @Override
    public Collection onCollectionRead(Collection elements) {
      return elements.stream().toList();
    }
  }

  /** Fory finds an empty map's key type by Java serialization, and in its own class loader. */
  static final class KnownEnumMap extends MapSerializers.EnumMapSerializer {
    private final List<Class<?>> classes;

    KnownEnumMap(TypeResolver resolver, List<Class<?>> classes) {
      super(resolver);
      this.classes = classes;
    }

    @Override
    public Map onMapWrite(WriteContext context, EnumMap map) {
      if (!map.isEmpty()) {
        return super.onMapWrite(context, map);
      }
      Class<?> keyType = classes.stream().filter(key -> takes(map, key)).findFirst().orElseThrow();
      context.getBuffer().writeVarUInt32Small7(0);
      ((ClassResolver) typeResolver).writeClassAndUpdateCache(context, keyType);
      return map;
    }

    /** An EnumMap shows its key type only by rejecting the constants of any other. */
    private static boolean takes(EnumMap map, Class<?> candidate) {
      if (!candidate.isEnum() || candidate.getEnumConstants().length == 0) {
        return false;
      }
      try {
        map.clone().put((Enum<?>) candidate.getEnumConstants()[0], null);
        return true;
      } catch (ClassCastException e) {
        return false;
      }
    }
  }
}
