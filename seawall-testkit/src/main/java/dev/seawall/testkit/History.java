package dev.seawall.testkit;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Records operations from many threads to a file, for {@link HistoryChecker}.
 *
 * <p>Reads are buffered. Writes reach the file before the call returns, so they survive a SIGKILL.
 * Each operation ends when it is recorded, so record it as soon as the cache returns:
 *
 * <pre>{@code
 * long start = System.nanoTime();
 * history.read(key, cache.get(key).version(), start);
 * }</pre>
 */
public final class History implements AutoCloseable {
  private static final int RECORD_BYTES = 1 + 4 * Long.BYTES;
  private static final int BUFFERED_RECORDS = 2048;
  private static final List<Operation.Kind> KINDS = List.of(Operation.Kind.values());

  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFERED_RECORDS * RECORD_BYTES);
  private final OutputStream file;

  private History(OutputStream file) {
    this.file = file;
  }

  /** Starts a history in a file, replacing what it held. Each process needs a file of its own. */
  public static History create(Path file) {
    try {
      // A channel, as in Files.newOutputStream, would close when a recording thread is interrupted.
      return new History(new FileOutputStream(file.toFile()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the operations in a file. A last record that a kill cut short is left out. */
  public static List<Operation> load(Path file) {
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
      List<Operation> operations = new ArrayList<>(bytes.remaining() / RECORD_BYTES);
      while (bytes.remaining() >= RECORD_BYTES) {
        operations.add(
            new Operation(
                KINDS.get(bytes.get()),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong(),
                bytes.getLong()));
      }
      return operations;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Records a read that began at {@code start} and has just returned. */
  public void read(long key, long version, long start) {
    record(Operation.Kind.READ, key, version, start);
  }

  /**
   * Records a version that is about to be committed. Call it before the commit wherever the writer
   * may be killed or the write may throw, or readers will seem to have invented the version.
   */
  public void attempt(long key, long version) {
    record(Operation.Kind.ATTEMPT, key, version, System.nanoTime());
  }

  /** Records a write through {@code update} that began at {@code start} and has just returned. */
  public void update(long key, long version, long start, boolean confirmed) {
    record(
        confirmed ? Operation.Kind.CONFIRMED_UPDATE : Operation.Kind.PENDING_UPDATE,
        key,
        version,
        start);
  }

  /**
   * Records a commit that began at {@code start}, and whose {@code invalidate} has just returned.
   */
  public void invalidate(long key, long version, long start, boolean confirmed) {
    record(
        confirmed ? Operation.Kind.CONFIRMED_INVALIDATE : Operation.Kind.PENDING_INVALIDATE,
        key,
        version,
        start);
  }

  private void record(Operation.Kind kind, long key, long version, long start) {
    // Taken before the lock, since a later end would hide violations.
    long end = System.nanoTime();
    synchronized (this) {
      buffer
          .put((byte) KINDS.indexOf(kind))
          .putLong(key)
          .putLong(version)
          .putLong(start)
          .putLong(end);
      if (kind != Operation.Kind.READ || !buffer.hasRemaining()) {
        flush();
      }
    }
  }

  /** Writes the buffered reads to the file. */
  public synchronized void flush() {
    try {
      file.write(buffer.array(), buffer.arrayOffset(), buffer.position());
      buffer.clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    try (file) {
      flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
