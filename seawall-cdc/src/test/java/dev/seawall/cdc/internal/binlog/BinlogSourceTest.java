package dev.seawall.cdc.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinlogSourceTest {
  private static List<String> problems(String galera, String logsOthers) {
    return BinlogSource.problemsOf(
        Map.of("binlog_row_metadata", "FULL", "wsrep_on", galera, "log_slave_updates", logsOthers));
  }

  @Test
  void galeraNodeMustLogTheWritesOfTheOthers() {
    assertThat(problems("ON", "OFF")).singleElement().asString().contains("log_slave_updates");
    assertThat(problems("ON", "ON")).isEmpty();
    assertThat(problems("OFF", "OFF")).isEmpty();
  }
}
