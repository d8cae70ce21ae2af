package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A reply from before a write must not reach the local tier, or a later reader, after it. */
class LateInstallTest extends RedisScene {
  private final PausingCodec codec = new PausingCodec();
  private final FaultProxy proxy = proxy();
  private Cache<Long, String> a;
  private Cache<Long, String> b;

  @BeforeEach
  void startNodes() throws Exception {
    a = Fleet.rows(node(proxy)).codec(codec).build(rows::find);
    b = Fleet.rows(node()).codec(new PausingCodec()).build(rows::find);
  }

  private Future<String> pausedReadOvertakenBy(Announcement how, Pause decode) throws Exception {
    cached(1, "v1", b);
    Future<String> late = fleet.start(() -> a.get(1L));
    decode.awaitReached();
    assertThat(how.write(b, 1L, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);
    return late;
  }

  @ParameterizedTest
  @EnumSource
  void aHitThatAWriteOvertookIsNotInstalled(Announcement how) throws Exception {
    Pause decode = fleet.own(codec.pauseNextDecode());
    Future<String> late = pausedReadOvertakenBy(how, decode);

    decode.resume();

    assertThat(result(late)).isEqualTo("v1");
    assertThat(a.stats().localEntries()).isZero();
    assertThat(a.get(1L)).isEqualTo("v2");
  }

  @ParameterizedTest
  @EnumSource
  void aLaterReaderNeitherJoinsTheOvertakenFlightNorLosesItsValueToIt(Announcement how)
      throws Exception {
    Pause decode = fleet.own(codec.pauseNextDecode());
    Future<String> late = pausedReadOvertakenBy(how, decode);

    assertThat(result(a.getAsync(1L))).isEqualTo("v2");
    decode.resume();
    result(late);

    assertThat(a.get(1L)).isEqualTo("v2");
  }

  @ParameterizedTest
  @EnumSource
  void aFillWhoseReplyAWriteOvertookIsNotInstalled(Announcement how) throws Exception {
    rows.put(1, "the old value");
    Hold reply = fleet.own(proxy.holdRepliesAfter("the old value"));
    Future<String> late = fleet.start(() -> a.get(1L));
    soon().until(() -> String.valueOf(redis.call("GET", entryOf(1))).contains("the old value"));

    assertThat(how.write(b, 1L, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);
    reply.release();
    result(late);

    assertThat(a.get(1L)).isEqualTo("v2");
  }
}
