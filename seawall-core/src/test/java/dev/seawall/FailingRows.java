package dev.seawall;

import static dev.seawall.Traffic.filled;

import java.net.ConnectException;

/** A table of ten rows whose database can be down. */
final class FailingRows {
  final Rows table = filled(10);
  volatile boolean down;

  String find(Long id) throws ConnectException, InterruptedException {
    if (down) {
      throw new ConnectException("the database is down");
    }
    return table.find(id);
  }
}
