package dev.seawall.chaos.node;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** What a node has to say beside its history. Each line is on disk at once, to survive a kill. */
public final class Notes {
  /** Followed by the version of an update whose mark may not have been confirmed all along. */
  public static final String UNMARKED = "unmarked ";

  private final Path file;

  public Notes(Path history) {
    file = Path.of(history + ".notes");
  }

  synchronized void add(String note) {
    try {
      Files.writeString(
          file,
          note.replace('\n', ' ') + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the notes, and deletes them. */
  public List<String> take() throws IOException {
    List<String> notes = Files.exists(file) ? Files.readAllLines(file) : List.of();
    Files.deleteIfExists(file);
    return notes;
  }
}
