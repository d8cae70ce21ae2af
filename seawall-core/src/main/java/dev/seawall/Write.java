package dev.seawall;

/** A change to the database, with its commit. */
@FunctionalInterface
public interface Write {
  void run() throws Exception;
}
