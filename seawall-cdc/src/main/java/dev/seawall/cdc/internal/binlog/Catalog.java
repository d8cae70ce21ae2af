package dev.seawall.cdc.internal.binlog;

import dev.seawall.cdc.internal.mapping.Names;
import dev.seawall.cdc.internal.mapping.Row;
import dev.seawall.cdc.internal.source.Sql;
import dev.seawall.cdc.internal.source.Terms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the server says of the watched tables. Names are folded and include the schema. */
final class Catalog {
  interface Reader {
    Catalog read() throws SQLException;
  }

  /** A watched table, with a way to read each of its mapped columns that exists. */
  record Table(String mappedAs, Map<String, Function<Object, String>> columns) {
    @Nullable Row read(@Nullable Map<String, @Nullable Object> cells, @Nullable Row old) {
      if (cells == null) {
        return null;
      }
      Row row = Row.startingFrom(old);
      columns.forEach(
          (name, text) -> {
            if (cells.containsKey(name)) {
              row.read(name, cells.get(name), text);
            }
          });
      return row;
    }
  }

  private static final String COLUMNS =
      """
      SELECT c.COLUMN_NAME, c.DATA_TYPE, c.COLUMN_TYPE, c.CHARACTER_SET_NAME, t.TABLE_TYPE
      FROM information_schema.COLUMNS c, information_schema.TABLES t
      WHERE c.TABLE_SCHEMA = ? AND c.TABLE_NAME = ? AND t.TABLE_SCHEMA = ? AND t.TABLE_NAME = ?
      """;

  private final Map<String, List<Table>> tables = new HashMap<>();
  private final Map<String, List<Cascade>> cascades = new HashMap<>();
  private final Map<String, Set<String>> affected = new HashMap<>();
  private final Map<String, String> views = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  private Catalog() {}

  static Catalog read(Connection connection, Terms terms) throws SQLException {
    Catalog catalog = new Catalog();
    for (String mappedAs : terms.tables().keySet()) {
      String[] parts = Names.unquote(mappedAs).split("\\.", -1);
      String schema = parts.length == 1 ? terms.database().name() : parts[0];
      catalog.add(connection, schema, parts[parts.length - 1], mappedAs, terms.columnsOf(mappedAs));
    }
    return catalog;
  }

  private void add(
      Connection connection, String schema, String table, String mappedAs, Set<String> wanted)
      throws SQLException {
    List<List<String>> found = Sql.run(connection, COLUMNS, schema, table, schema, table);
    Map<String, Function<Object, String>> columns = new HashMap<>();
    String name = Names.fold(schema + "." + table);
    tables.computeIfAbsent(name, key -> new ArrayList<>()).add(new Table(mappedAs, columns));
    affected.computeIfAbsent(name, key -> new HashSet<>()).add(mappedAs);
    if (found.isEmpty() || found.get(0).get(4).equals("VIEW")) {
      // The first reader creates the state table.
      if (!mappedAs.equals(Terms.STATE_TABLE)) {
        problems.add(Terms.noSuchTable(mappedAs));
      }
      if (!found.isEmpty()) {
        views.put(mappedAs, Terms.noSuchTable(mappedAs));
      }
      return;
    }
    for (String column : wanted) {
      List<String> type =
          found.stream()
              .filter(row -> Names.fold(row.get(0)).equals(column))
              .findAny()
              .orElse(null);
      Function<Object, String> text =
          type == null ? null : Cells.reader(type.get(1), type.get(2), type.get(3));
      if (text != null) {
        columns.put(column, text);
      } else if (type == null) {
        problems.add(Terms.noSuchColumn(mappedAs, column));
      } else {
        problems.add(Terms.noKeyType(mappedAs, column, (type.get(2) + " " + type.get(3)).strip()));
      }
    }
    for (Cascade cascade : Cascade.into(connection, schema, table, mappedAs)) {
      cascades.computeIfAbsent(cascade.parent(), key -> new ArrayList<>()).add(cascade);
      affected.computeIfAbsent(cascade.parent(), key -> new HashSet<>()).add(mappedAs);
    }
  }

  List<String> problems() {
    return problems;
  }

  /** The watched names that are views, under which no row is logged; each with the remedy. */
  Map<String, String> views() {
    return views;
  }

  List<String> schemas() {
    return affected.keySet().stream()
        .map(name -> name.substring(0, name.indexOf('.')))
        .distinct()
        .toList();
  }

  List<Table> tablesNamed(String name) {
    return tables.getOrDefault(name, List.of());
  }

  List<Cascade> cascadesFrom(String name) {
    return cascades.getOrDefault(name, List.of());
  }

  /** The watched tables that a write to this one may change. */
  Set<String> affectedBy(String name) {
    return affected.getOrDefault(name, Set.of());
  }

  Set<String> affectedBy(Query ddl) {
    return affected.keySet().stream()
        .filter(ddl::mayConcern)
        .flatMap(name -> affectedBy(name).stream())
        .collect(Collectors.toSet());
  }
}
