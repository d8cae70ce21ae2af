-- Seawall's outbox, version 1, for PostgreSQL.
CREATE TABLE IF NOT EXISTS seawall_outbox (
  id BIGINT NOT NULL PRIMARY KEY,
  namespace BYTEA NOT NULL,
  format_version SMALLINT NOT NULL,
  payload BYTEA NOT NULL,
  created_at TIMESTAMP WITH TIME ZONE NOT NULL DEFAULT clock_timestamp()
);
