package dev.seawall.demo.stage;

/**
 * The demo cannot run as it was asked to. The message is for the user: the cause and the remedy.
 */
public final class Refusal extends RuntimeException {
  public Refusal(String message) {
    super(message);
  }
}
