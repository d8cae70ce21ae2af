package dev.seawall.cdc.internal.wal;

import dev.seawall.cdc.internal.mapping.Names;
import dev.seawall.cdc.internal.source.Sql;
import dev.seawall.cdc.internal.source.Terms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the catalogue says of a watched table and its partitions.
 *
 * @param mappedAs its name in the mappings
 * @param oids of the relations that hold its rows
 * @param published whether the publication has them all
 * @param shape changes with any DDL that may change what a query returns
 * @param problems why its changes cannot be followed
 */
record Table(
    String mappedAs, Set<Long> oids, boolean published, String shape, List<String> problems) {

  private static final String TREE =
      """
      WITH RECURSIVE tree(oid, depth) AS (
        SELECT to_regclass(?)::oid, 0
        UNION SELECT inhrelid, depth + 1 FROM pg_inherits JOIN tree ON inhparent = tree.oid)
      SELECT c.oid, c.oid::regclass, c.relkind::text || c.relpersistence::text, c.relreplident,
        c.relfilenode,
        (SELECT r.oid FROM pg_publication_rel r JOIN pg_publication p ON p.oid = r.prpubid
          WHERE r.prrelid = c.oid AND p.pubname = ?),
        a.attname, format_type(a.atttypid, a.atttypmod), a.attgenerated <> '',
        a.attnum = ANY (i.indkey), a.attnum
      FROM tree JOIN pg_class c ON c.oid = tree.oid
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
        LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indimmediate AND CASE c.relreplident
          WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END
      ORDER BY depth, c.oid, a.attnum
      """;

  private static final Pattern NO_KEY =
      Pattern.compile("real|double precision|money|jsonb?|interval.*|time(\\(\\d\\))? .*|.*\\[]");

  /** One row of {@link #TREE}: a column of the table or of one of its partitions. */
  private record Column(
      long oid,
      String relation,
      String kind,
      boolean fullIdentity,
      boolean published,
      String name,
      String type,
      boolean generated,
      boolean inIdentity) {
    static Column of(List<String> row) {
      return new Column(
          Long.parseLong(row.get(0)),
          row.get(1),
          row.get(2),
          row.get(3).equals("f"),
          !row.get(5).isEmpty(),
          Names.fold(row.get(6)),
          row.get(7),
          row.get(8).startsWith("t"),
          row.get(9).startsWith("t"));
    }
  }

  static Table read(Connection control, Terms terms, String mappedAs) throws SQLException {
    List<List<String>> rows = Sql.run(control, TREE, mappedAs.replace('`', '"'), terms.id());
    Map<Long, List<Column>> relations =
        rows.stream()
            .map(Column::of)
            .collect(Collectors.groupingBy(Column::oid, LinkedHashMap::new, Collectors.toList()));
    List<String> problems = new ArrayList<>();
    if (relations.isEmpty()) {
      problems.add(Terms.noSuchTable(mappedAs));
    }
    // Of a heartbeat only the new values are read.
    Set<String> keyColumns =
        mappedAs.equals(Terms.STATE_TABLE) ? Set.of() : terms.columnsOf(mappedAs);
    Set<Long> oids = new HashSet<>();
    boolean published = true;
    for (List<Column> columns : relations.values()) {
      Column first = columns.get(0);
      // A partitioned table has no rows of its own.
      if (!first.kind().startsWith("p")) {
        oids.add(first.oid());
        published &= first.published();
        problems.addAll(problems(first, columns, keyColumns));
      }
    }
    return new Table(mappedAs, oids, published, Names.digest(mappedAs + rows), problems);
  }

  private static List<String> problems(Column first, List<Column> columns, Set<String> wanted) {
    String table = first.relation();
    if (!first.kind().startsWith("r")) {
      return List.of(Terms.noSuchTable(table));
    } else if (!first.kind().endsWith("p")) {
      return List.of(
          "Table %1$s is not in the WAL. Run ALTER TABLE %1$s SET LOGGED.".formatted(table));
    }
    List<String> problems = new ArrayList<>();
    // Without any identity, publishing a table makes its updates and deletes fail.
    boolean identified = columns.stream().anyMatch(Column::inIdentity);
    for (String name : wanted) {
      Column column =
          columns.stream().filter(one -> one.name().equals(name)).findAny().orElse(null);
      if (column == null) {
        problems.add(Terms.noSuchColumn(table, name));
      } else if (column.generated() || NO_KEY.matcher(column.type()).matches()) {
        problems.add(
            Terms.noKeyType(table, name, column.generated() ? "generated" : column.type()));
      } else {
        identified &= column.inIdentity();
      }
    }
    if (!identified && !first.fullIdentity()) {
      problems.add(
          "The WAL lacks the old values of %1$s. Run ALTER TABLE %1$s REPLICA IDENTITY FULL."
              .formatted(table));
    }
    return problems;
  }
}
