/** Seawall's meters and load observations, for Micrometer. */
@SuppressWarnings("requires-transitive-automatic") // Micrometer declares these names.
module dev.seawall.micrometer {
  requires transitive dev.seawall;
  requires transitive micrometer.core;
  requires transitive micrometer.observation;

  exports dev.seawall.micrometer;
}
