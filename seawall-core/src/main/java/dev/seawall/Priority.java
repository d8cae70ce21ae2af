package dev.seawall;

/** Which loads the {@link Guard} sheds first when the database cannot take them all. */
public enum Priority {
  /** Shed first. Early refresh, warm-up and key scans run at this priority. */
  LOW,
  /** The default. */
  NORMAL,
  /** Admitted ahead of all others, and shed last. */
  CRITICAL
}
