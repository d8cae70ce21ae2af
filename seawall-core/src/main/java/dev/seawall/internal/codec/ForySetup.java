package dev.seawall.internal.codec;

import java.lang.invoke.SerializedLambda;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.fory.Fory;
import org.apache.fory.context.ReadContext;
import org.apache.fory.context.WriteContext;
import org.apache.fory.resolver.TypeResolver;
import org.apache.fory.serializer.JdkProxySerializer;
import org.apache.fory.serializer.LambdaSerializer;
import org.apache.fory.serializer.ObjectSerializer;
import org.apache.fory.serializer.ReplaceResolveSerializer;
import org.apache.fory.serializer.Serializer;
import org.apache.fory.serializer.collection.CollectionSerializer;

/** Builds a Fory that knows one schema's classes by number, and loads none by name. */
final class ForySetup {
  /** Part of every fingerprint. It must change with Fory's version and with this class. */
  static final String FORMAT = "fory-1.7.8/1";

  private static final long MAX_DECODED_BYTES = 256L << 20;
  private static final int MAX_KEPT_BUFFER_BYTES = 64 << 10;

  /** Fory knows these unasked. They would build code, or enter Java serialization. */
  private static final List<Class<?>> FORBIDDEN =
      List.of(
          SerializedLambda.class,
          LambdaSerializer.ReplaceStub.class,
          JdkProxySerializer.ReplaceStub.class,
          ReplaceResolveSerializer.ReplaceStub.class,
          Class.class);

  private ForySetup() {}

  static Fory create(List<Class<?>> classes) {
    Fory fory =
        Fory.builder()
            .withXlang(false)
            .withCompatible(false)
            // Generated code doubles the start-up time to save some 25 ns an object.
            .withCodegen(false)
            .requireClassRegistration(true)
            .registerGuavaTypes(false)
            .withClassLoader(ForySetup.class.getClassLoader())
            .withMaxDepth(2 * Walk.MAX_DEPTH)
            .withMaxGraphMemoryBytes(MAX_DECODED_BYTES)
            .withBufferSizeLimitBytes(MAX_KEPT_BUFFER_BYTES)
            .build();
    classes.forEach(fory::register);
    TypeResolver resolver = fory.getTypeResolver();
    for (Class<?> type : classes) {
      if (!type.isEnum() && !type.isArray()) {
        fory.registerSerializer(type, byFields(resolver, type));
      }
    }
    for (Class<?> type : FORBIDDEN) {
      asText(
          fory,
          type,
          Object::toString,
          text -> {
            throw new IllegalArgumentException("The entry holds a " + type.getName());
          });
    }
    for (Comparator<?> order : Containers.ORDERS) {
      fory.register(order.getClass());
      asText(fory, order.getClass(), constant -> "", text -> order);
    }
    fory.registerSerializer(List.of().getClass(), new FrozenList(resolver));
    // Fory's own lose a locale's script, and which of a repeated hour's offsets a time has.
    asText(fory, Locale.class, Locale::toLanguageTag, Locale::forLanguageTag);
    asText(fory, ZonedDateTime.class, ForySetup::writeZoned, ForySetup::readZoned);
    fory.register(Leaves.ZONE_REGION);
    asText(fory, Leaves.ZONE_REGION, Object::toString, ZoneId::of);
    return fory;
  }

  /** Left to choose, Fory would obey writeReplace, readObject and Externalizable. */
  private static <T> Serializer<T> byFields(TypeResolver resolver, Class<T> type) {
    return type.isRecord()
        ? new ObjectSerializer<>(resolver, type)
        : new ObjectSerializer<>(resolver, type, true, new BlankInstantiator<>(type));
  }

  private static String writeZoned(ZonedDateTime time) {
    return time.toEpochSecond() + " " + time.getNano() + " " + time.getZone();
  }

  private static ZonedDateTime readZoned(String text) {
    String[] parts = text.split(" ", 3);
    return Instant.ofEpochSecond(Long.parseLong(parts[0]), Integer.parseInt(parts[1]))
        .atZone(ZoneId.of(parts[2]));
  }

  private static <T> void asText(
      Fory fory, Class<T> type, Function<T, String> writer, Function<String, ?> reader) {
    fory.registerSerializer(
        type,
        new Serializer<T>(fory.getConfig(), type) {
          @Override
          public void write(WriteContext context, T value) {
            context.writeString(writer.apply(value));
          }

          @Override
          public T read(ReadContext context) {
            return getType().cast(reader.apply(context.readString()));
          }
        });
  }

  /** Fory rebuilds the result of {@code Stream.toList()} with {@code List.of}, which bars nulls. */
  private static final class FrozenList extends CollectionSerializer<Collection<Object>> {
    @SuppressWarnings("unchecked") // Element types are erased.
    FrozenList(TypeResolver resolver) {
      super(resolver, (Class<Collection<Object>>) (Class<?>) List.of().getClass(), true);
    }

    @Override
    public Collection<Object> newCollection(ReadContext context, boolean elementsTakeBytes) {
      int size = readCollectionSize(context, context.getBuffer(), elementsTakeBytes);
      setNumElements(size);
      return new ArrayList<>(size);
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"}) // Fory declares the parameter raw.
    public Collection<Object> onCollectionRead(Collection elements) {
      return elements.stream().toList();
    }
  }
}
