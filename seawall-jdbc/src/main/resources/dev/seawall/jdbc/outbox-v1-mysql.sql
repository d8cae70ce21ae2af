-- Seawall's outbox, version 1, for MySQL 8+ and MariaDB 10.6+.
CREATE TABLE IF NOT EXISTS seawall_outbox (
  id BIGINT NOT NULL PRIMARY KEY,
  namespace VARBINARY(600) NOT NULL,
  format_version SMALLINT NOT NULL,
  payload MEDIUMBLOB NOT NULL,
  created_at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3)
) ENGINE = InnoDB;
