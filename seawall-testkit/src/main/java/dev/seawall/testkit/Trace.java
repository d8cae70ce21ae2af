package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;

/** Reads a file of keys: big-endian 32-bit integers, or text with one a line; gzipped or not. */
public final class Trace {
  private static final int MAX_BYTES = 256 << 20;
  private static final int HEAD_BYTES = 4096;
  private static final int QUOTED_CHARACTERS = 40;

  // These match a file's first bytes, read as Latin-1.
  private static final Pattern GZIP = Pattern.compile("\\x1f\\x8b");
  private static final Pattern OTHER_ARCHIVE =
      Pattern.compile("\\xfd7zXZ|PK\\x03\\x04|BZh|\\x28\\xb5\\x2f\\xfd|(?s:.{257})ustar");
  private static final Pattern UTF_16_MARK = Pattern.compile("\\xff\\xfe|\\xfe\\xff");
  private static final Pattern TEXT = Pattern.compile("[^\\x00-\\x08\\x0e-\\x1f]*\\z");

  /** Byte order marks, spaces of any kind, and the quotes that spreadsheets add. */
  private static final Pattern PADDING = Pattern.compile("^[\\x{feff}\\h\"]+|[\\h\"]+$");

  private Trace() {}

  /**
   * Returns one key for each access.
   *
   * @throws IOException whose message says what is wrong with the file
   */
  public static long[] read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = readBounded(in);
      if (startsWith(bytes, GZIP)) {
        bytes = readBounded(new GZIPInputStream(new ByteArrayInputStream(bytes)));
      }
    } catch (NoSuchFileException e) {
      throw new IOException("there is no such file", e);
    } catch (AccessDeniedException e) {
      throw new IOException("permission to read it is denied", e);
    } catch (EOFException e) {
      throw new IOException("the gzip data is cut short; copy or download it again", e);
    }
    long[] keys = parse(bytes);
    if (keys.length == 0) {
      throw new IOException("it holds no keys");
    }
    return keys;
  }

  private static byte[] readBounded(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES);
    if (in.read() >= 0) {
      throw new IOException("it holds over " + (MAX_BYTES >> 20) + " MiB; give a part of it");
    }
    return bytes;
  }

  private static long[] parse(byte[] bytes) throws IOException {
    if (startsWith(bytes, OTHER_ARCHIVE)) {
      throw new IOException("it is an archive, but not plain gzip; unpack it first");
    }
    if (startsWith(bytes, UTF_16_MARK)) {
      return parseText(new String(bytes, UTF_16));
    }
    if (startsWith(bytes, TEXT)) {
      return parseText(new String(bytes, UTF_8));
    }
    if (bytes.length % Integer.BYTES != 0) {
      throw new IOException(
          "it is not text, and %,d bytes are no whole number of 4-byte keys; is it cut short?"
              .formatted(bytes.length));
    }
    IntBuffer keys = ByteBuffer.wrap(bytes).asIntBuffer();
    return IntStream.range(0, keys.limit()).mapToLong(keys::get).toArray();
  }

  private static long[] parseText(String text) throws IOException {
    LongStream.Builder keys = LongStream.builder();
    Iterator<String> lines = text.lines().iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String line = PADDING.matcher(lines.next()).replaceAll("");
      try {
        if (!line.isEmpty()) {
          keys.add(Long.parseLong(line));
        }
      } catch (NumberFormatException e) {
        String quoted = line.substring(0, Math.min(line.length(), QUOTED_CHARACTERS));
        throw new IOException(
            "line %d is '%s'; give one integer key a line, with no heading or separators"
                .formatted(number, quoted),
            e);
      }
    }
    return keys.build().toArray();
  }

  private static boolean startsWith(byte[] bytes, Pattern pattern) {
    String head = new String(bytes, 0, Math.min(bytes.length, HEAD_BYTES), ISO_8859_1);
    return pattern.matcher(head).lookingAt();
  }
}
