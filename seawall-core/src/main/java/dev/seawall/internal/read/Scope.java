package dev.seawall.internal.read;

import dev.seawall.internal.coherence.Snapshot;
import dev.seawall.internal.local.Key;
import org.jspecify.annotations.Nullable;

/** A caller's open transaction, as one cache's reads see it. */
public interface Scope<K, V> {
  /** Finds the transaction of the calling thread. */
  interface Finder<K, V> {
    @Nullable Scope<K, V> current();

    /** On the path of every hit: one read of a field, unless some transaction has written. */
    boolean callerWrote(K key);
  }

  /** Whether the database has a value for it that only this transaction can see. */
  boolean wrote(K key);

  /** If not, its loads may see its own uncommitted rows. */
  boolean isReadOnly();

  /** Null if it is not known when the transaction began. */
  @Nullable Snapshot snapshot();

  /** A private load's result, which may be stored after the commit. */
  void loaded(Key<K> key, Values.Prepared<V> value);
}
