package dev.seawall.internal.coherence;

/** How a cache learns what happens elsewhere. Its methods must not block. */
public interface Observer {
  /** Stands in until a tier is started. */
  Observer NOBODY = new Observer() {};

  /** The key has changed. If this throws, the whole cache is taken to have changed. */
  default void changed(byte[] key) {}

  /** The key's load lease, which somebody here may be waiting for, has ended. */
  default void woken(byte[] key) {}

  /** A tenure has ended, and changes may have gone unseen. */
  default void tenureEnded() {}

  /** Redis may have lost marks, or never got them. */
  default void marksInDoubt() {}
}
