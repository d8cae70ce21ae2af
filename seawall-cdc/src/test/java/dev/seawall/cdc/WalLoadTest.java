package dev.seawall.cdc;

class WalLoadTest extends LoadCases {
  @Override
  Server startServer() {
    return Server.wal();
  }
}
