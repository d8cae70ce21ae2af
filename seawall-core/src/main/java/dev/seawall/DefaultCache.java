package dev.seawall;

import static dev.seawall.internal.Require.present;

import dev.seawall.internal.coherence.Observer;
import dev.seawall.internal.coherence.SharedTier;
import dev.seawall.internal.local.ReadLease;
import dev.seawall.internal.read.Parts;
import dev.seawall.internal.read.Reader;
import dev.seawall.internal.write.WriteOptions;
import dev.seawall.internal.write.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a caller's arguments, and joins a cache's read path, write path and shared tier. */
final class DefaultCache<K, V> implements Cache<K, V> {
  private final Parts<K, V> parts;
  private final Priority priority;
  private final Reader<K, V> reader;
  private final Writer writer;

  DefaultCache(Parts<K, V> parts, WriteOptions writeOptions, ReadLease wholeLease) {
    this.parts = parts;
    priority = parts.options().priority();
    reader = new Reader<>(parts, wholeLease);
    SharedTier shared = parts.shared();
    writer = new Writer(shared, writeOptions, parts.engine().clock);
    shared.start(new Changes());
    parts.engine().everyTick(reader::tick);
    parts.engine().everyTick(writer::tick);
  }

  @Override
  public String name() {
    return parts.options().name();
  }

  @Override
  public @Nullable V get(K key) {
    return reader.get(key, priority, null);
  }

  @Override
  public @Nullable V get(K key, Priority priority) {
    return reader.get(key, present("priority", priority), null);
  }

  @Override
  public @Nullable V get(K key, Loader<? super K, ? extends V> loader) {
    return reader.get(key, priority, present("loader", loader));
  }

  @Override
  public Answer<V> getAnswer(K key) {
    return reader.getAnswer(key, priority);
  }

  @Override
  public Answer<V> getAnswer(K key, Priority priority) {
    return reader.getAnswer(key, present("priority", priority));
  }

  @Override
  public Map<K, V> getAll(Iterable<? extends K> keys) {
    return reader.getAll(present("keys", keys));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(K key) {
    return reader.getAsync(key);
  }

  @Override
  public WarmUp warmUp(Iterable<? extends K> keys) {
    return reader.warmUp(present("keys", keys));
  }

  @Override
  public Confirmation update(K key, Write write) {
    return updateAll(Collections.singleton(key), write);
  }

  @Override
  public Confirmation updateAll(Iterable<? extends K> keys, Write write) {
    present("write", write);
    Callable<Boolean> call =
        () -> {
          write.run();
          return true;
        };
    return openWriter().update(encode(keys), call).confirmation();
  }

  @Override
  public <R extends @Nullable Object> Written<R> updateAndGet(K key, Callable<R> write) {
    return openWriter().update(encode(Collections.singleton(key)), present("write", write));
  }

  @Override
  public <R> Written<R> insert(Callable<R> write, Function<? super R, ? extends K> keyOf) {
    present("keyOf", keyOf);
    R result = openWriter().run(present("write", write));
    return new Written<>(
        result, writer.invalidate(encode(Collections.singleton(keyOf.apply(result)))));
  }

  @Override
  public Confirmation invalidate(K key) {
    return invalidateAll(Collections.singleton(key));
  }

  @Override
  public Confirmation invalidateAll(Iterable<? extends K> keys) {
    return openWriter().invalidate(encode(keys));
  }

  @Override
  public Confirmation clear() {
    return openWriter().clear();
  }

  @Override
  public CacheStats stats() {
    return reader.stats(writer.stats());
  }

  private Writer openWriter() {
    parts.engine().requireOpen(name());
    return writer;
  }

  /** All of them first, so that a bad key stops the call before anything is done. */
  private List<byte[]> encode(Iterable<? extends K> keys) {
    List<byte[]> encoded = new ArrayList<>();
    present("keys", keys).forEach(key -> encoded.add(parts.keys().of(key).bytes()));
    return encoded;
  }

  boolean isReady() {
    return reader.isReady();
  }

  void close() {
    reader.close();
  }

  @Override
  public String toString() {
    return "Cache '" + name() + "'";
  }

  private final class Changes implements Observer {
    @Override
    public void changed(byte[] key) {
      reader.changed(parts.keys().decode(key));
    }

    @Override
    public void woken(byte[] key) {
      parts.local().wake(parts.keys().decode(key));
    }

    @Override
    public void tenureEnded() {
      reader.lostTrack();
    }

    @Override
    public void marksInDoubt() {
      writer.doubtMarks();
    }
  }
}
