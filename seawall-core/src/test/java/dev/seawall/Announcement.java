package dev.seawall;

/** The ways to change a row and tell the cache. */
enum Announcement {
  INVALIDATE,
  UPDATE,
  CLEAR;

  <K> Confirmation write(Cache<K, ?> cache, K key, Runnable commit) {
    if (this == UPDATE) {
      return cache.update(key, commit::run);
    }
    commit.run();
    return this == CLEAR ? cache.clear() : cache.invalidate(key);
  }
}
