package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
  private static final byte[] BINARY =
      ByteBuffer.allocate(12).putInt(7).putInt(-2).putInt(70_000).array();

  @TempDir Path folder;

  @Test
  void everyFormGivesTheSameKeys() throws IOException {
    List<byte[]> forms =
        List.of(
            BINARY,
            "7\n-2\n70000".getBytes(UTF_8),
            "\uFEFF7\r\n\r\n -2\t\r\n\"70000\"\r\n\r\n".getBytes(UTF_8),
            "7\r\n-2\r\n70000\r\n".getBytes(UTF_16));
    for (byte[] form : forms) {
      assertThat(read(form)).containsExactly(7, -2, 70_000);
      assertThat(read(gzip(form))).containsExactly(7, -2, 70_000);
    }
  }

  @Test
  void aBadFileIsRefusedWithTheReason() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> Trace.read(folder.resolve("missing")))
        .withMessageContaining("no such file");
    assertRefused(new byte[0], "no keys");
    assertRefused(Arrays.copyOf(BINARY, 11), "cut short");
    assertRefused(Arrays.copyOf(gzip(BINARY), 15), "cut short");
    assertRefused("7\n\n1,234\n".getBytes(UTF_8), "line 3 is '1,234'");
    assertRefused(new byte[] {'P', 'K', 3, 4}, "unpack it");
  }

  private void assertRefused(byte[] content, String reason) {
    assertThatIOException().isThrownBy(() -> read(content)).withMessageContaining(reason);
  }

  private long[] read(byte[] content) throws IOException {
    return Trace.read(Files.write(folder.resolve("trace"), content));
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }
}
