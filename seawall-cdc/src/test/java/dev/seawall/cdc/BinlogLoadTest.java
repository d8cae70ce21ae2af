package dev.seawall.cdc;

class BinlogLoadTest extends LoadCases {
  @Override
  Server startServer() {
    return Server.binlog();
  }
}
