package dev.seawall.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.codec.Base16;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The Lua scripts. Each replies with a flat list of strings, and is harmless late or twice. */
// The arrays are never written to after construction.
@SuppressWarnings("ImmutableEnumChecker")
public enum Script {
  PROBE(read("probe.lua")),
  ENTRIES(read("entries.lua")),
  SYNC(withState("sync.lua")),
  WRITE(withState("write.lua"));

  private final byte[] source;
  private final byte[] digest;

  Script(String text) {
    source = text.getBytes(UTF_8);
    digest = Base16.digest(source).getBytes(UTF_8);
  }

  /** An invalidation has to land even when Redis is out of memory, or the old value would stay. */
  private static String withState(String name) {
    return "#!lua flags=allow-oom\n" + read("state.lua") + read(name);
  }

  private static String read(String name) {
    try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the script by its digest, or by its text if the server does not have it. */
  CompletableFuture<List<byte[]>> run(Link link, List<byte[]> keys, List<byte[]> args) {
    return send(link, CommandType.EVALSHA, digest, keys, args)
        .exceptionallyCompose(
            failure ->
                failure instanceof RedisNoScriptException
                    ? runText(link, keys, args)
                    : CompletableFuture.failedFuture(failure));
  }

  CompletableFuture<List<byte[]>> runText(Link link, List<byte[]> keys, List<byte[]> args) {
    return send(link, CommandType.EVAL, source, keys, args);
  }

  private static CompletableFuture<List<byte[]>> send(
      Link link, CommandType type, byte[] script, List<byte[]> keys, List<byte[]> args) {
    var command = new CommandArgs<>(ByteArrayCodec.INSTANCE).add(script).add(keys.size());
    keys.forEach(command::add);
    args.forEach(command::add);
    return link.call(type, new ValueListOutput<>(ByteArrayCodec.INSTANCE), command);
  }
}
