package dev.seawall.spring.transaction;

import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code seawall.outbox.*} properties. One that is not listed here stops the application at
 * start-up.
 *
 * @param enabled Whether transactions record their invalidations in the database, so that none is
 *     lost if this node is cut off from Redis and dies.
 * @param table The outbox's table, with a schema in front of it if needed.
 * @param createTable Whether to create the table at start-up if it is missing.
 * @param pollEvery How often this node looks for rows that their writers have left behind.
 */
@ConfigurationProperties(prefix = "seawall.outbox", ignoreUnknownFields = false)
public record OutboxProperties(
    @DefaultValue("false") boolean enabled,
    @DefaultValue("seawall_outbox") String table,
    @DefaultValue("true") boolean createTable,
    @DefaultValue("250ms") Duration pollEvery) {}
