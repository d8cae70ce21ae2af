package dev.seawall.cdc.internal.binlog;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A statement in the binlog. Only its first words are understood; in doubt it is a write. */
final class Query {
  enum Kind {
    INSIDE_TRANSACTION("BEGIN|XA START|SAVEPOINT|ROLLBACK TO|RELEASE SAVEPOINT"),
    XA_END("XA END"),
    XA_COMMIT("XA COMMIT"),
    HARMLESS(
        "COMMIT|ROLLBACK|XA ROLLBACK|GRANT|REVOKE|FLUSH|ANALYZE TABLES?|OPTIMIZE|SET PASSWORD"
            + "|SET DEFAULT ROLE|(CREATE|ALTER|DROP|RENAME) (USER|ROLE)"
            // Amazon RDS logs its own heartbeat as a statement, whatever the format.
            + "|(INSERT INTO|DELETE FROM) mysql\\.rds_\\w+"),
    DDL("CREATE|ALTER|DROP|RENAME|TRUNCATE|REPAIR"),
    /** Through a view, a trigger or a function it may reach a table that it does not name. */
    WRITE("");

    private final Pattern start;

    Kind(String words) {
      start = Pattern.compile("(?i)(" + words.replace(" ", "\\s+") + ")\\b");
    }
  }

  private static final Pattern DROPS_FOREIGN_KEY =
      Pattern.compile("drop\\s+(foreign\\s+key|constraint)");
  private static final Pattern DROPS_SCHEMA =
      Pattern.compile("(drop|create\\s+or\\s+replace)\\s+(database|schema)\\b");

  private final String sql;

  Query(String text) {
    String rest = text.strip();
    // The server runs what stands in a comment that begins with /*! or /*M!.
    while (rest.matches("(?s)(/\\*(?!M?!)|--|#).*")) {
      String end = rest.startsWith("/*") ? "*/" : "\n";
      int at = rest.indexOf(end, 1);
      rest = at < 0 ? "" : rest.substring(at + end.length()).strip();
    }
    sql =
        rest.replaceFirst("^/\\*M?!\\d*\\s*", "")
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^set\\s+statement\\s[^'\"]*?\\sfor\\s+", "");
  }

  Kind kind() {
    return Stream.of(Kind.values())
        .filter(kind -> kind.start.matcher(sql).lookingAt())
        .findFirst()
        .orElse(Kind.WRITE);
  }

  /** The third word of an XA statement. */
  String xid() {
    return sql.replaceFirst("^xa\\s+\\w+\\s+", "");
  }

  /** Whether this DDL may concern the table with this folded name, which includes its schema. */
  boolean mayConcern(String table) {
    int dot = table.indexOf('.');
    return mentions(table.substring(dot + 1))
        || (DROPS_SCHEMA.matcher(sql).lookingAt() && mentions(table.substring(0, dot)))
        // The catalogue no longer tells where that key's cascades used to lead.
        || DROPS_FOREIGN_KEY.matcher(sql).find();
  }

  private boolean mentions(String name) {
    // The statement is in its client's character set, in which only ASCII is sure to match.
    return !name.matches("\\p{ASCII}*")
        || Pattern.compile("(?<![a-z_$])" + Pattern.quote(name) + "(?![\\w$])").matcher(sql).find();
  }
}
