package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A blocking RESP2 connection that never reconnects or retries, and can send raw bytes. */
final class RespConnection implements AutoCloseable {
  /** An error reply. */
  record Failure(String message) {}

  private final Socket socket = new Socket();
  private final InputStream in;

  RespConnection(int port) throws IOException {
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Waits.LIMIT.toMillis());
    socket.connect(Ports.address(port));
    in = new BufferedInputStream(socket.getInputStream());
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  void send(String... command) throws IOException {
    StringBuilder text = new StringBuilder("*" + command.length + "\r\n");
    for (String part : command) {
      text.append('$')
          .append(part.getBytes(UTF_8).length)
          .append("\r\n")
          .append(part)
          .append("\r\n");
    }
    write(text.toString().getBytes(UTF_8));
  }

  @Nullable Object call(String... command) throws IOException {
    send(command);
    Object reply = read();
    if (reply instanceof Failure failure) {
      throw new IllegalStateException(command[0] + " failed: " + failure.message());
    }
    return reply;
  }

  @Nullable Object read() throws IOException {
    String line = readLine();
    String rest = line.substring(1);
    return switch (line.charAt(0)) {
      case '+' -> rest;
      case '-' -> new Failure(rest);
      case ':' -> Long.valueOf(rest);
      case '$' -> rest.equals("-1") ? null : readString(Integer.parseInt(rest));
      case '*' -> rest.equals("-1") ? null : readList(Integer.parseInt(rest));
      default -> throw new IOException("Not a RESP2 reply: " + line);
    };
  }

  private String readString(int length) throws IOException {
    String text = new String(in.readNBytes(length), UTF_8);
    in.skipNBytes(2);
    return text;
  }

  private List<@Nullable Object> readList(int size) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    while (items.size() < size) {
      items.add(read());
    }
    return items;
  }

  private String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\r'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      line.write(next);
    }
    in.skipNBytes(1);
    return line.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
