package dev.seawall.cdc.internal.source;

/** The log no longer leads on from the stored position. */
public final class PositionLost extends Exception {
  public PositionLost(String reason) {
    super(reason);
  }
}
