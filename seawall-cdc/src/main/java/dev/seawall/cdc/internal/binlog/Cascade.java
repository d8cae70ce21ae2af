package dev.seawall.cdc.internal.binlog;

import dev.seawall.cdc.internal.mapping.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key through which InnoDB may change a watched table without logging the rows.
 *
 * @param parent the folded name of the referenced table
 * @param column a folded column that it references
 * @param onDelete whether deleting a parent acts on its children
 * @param onUpdate whether changing that column does
 * @param mappedAs the watched table, which may be several foreign keys away
 */
record Cascade(String parent, String column, boolean onDelete, boolean onUpdate, String mappedAs) {
  /** Finds the keys that lead to a table. */
  static List<Cascade> into(Connection connection, String schema, String table, String mappedAs)
      throws SQLException {
    List<Cascade> cascades = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>(Set.of(List.of(schema, table)));
    Deque<List<String>> children = new ArrayDeque<>(seen);
    while (!children.isEmpty()) {
      List<String> child = children.remove();
      // A driver takes a database for a catalogue or for a schema, by its options.
      try (ResultSet keys =
          connection.getMetaData().getImportedKeys(child.get(0), child.get(0), child.get(1))) {
        while (keys.next()) {
          String parentSchema = keys.getString("PKTABLE_SCHEM");
          List<String> parent =
              List.of(
                  parentSchema != null ? parentSchema : keys.getString("PKTABLE_CAT"),
                  keys.getString("PKTABLE_NAME"));
          Cascade cascade =
              new Cascade(
                  Names.fold(String.join(".", parent)),
                  Names.fold(keys.getString("PKCOLUMN_NAME")),
                  acts(keys.getInt("DELETE_RULE")),
                  acts(keys.getInt("UPDATE_RULE")),
                  mappedAs);
          if (cascade.onDelete || cascade.onUpdate) {
            cascades.add(cascade);
            if (seen.add(parent)) {
              children.add(parent);
            }
          }
        }
      } catch (SQLException e) {
        // A foreign key may outlive its parent, as it does while a dump is loaded.
        if (!"42S02".equals(e.getSQLState())) {
          throw e;
        }
      }
    }
    return cascades;
  }

  private static boolean acts(int rule) {
    return rule != DatabaseMetaData.importedKeyRestrict
        && rule != DatabaseMetaData.importedKeyNoAction;
  }

  boolean isSetOffBy(RowChange row) {
    Map<String, @Nullable Object> before = row.before();
    Map<String, @Nullable Object> after = row.after();
    if (before == null || after == null) {
      return before != null && onDelete;
    }
    return onUpdate
        && after.containsKey(column)
        && !(before.containsKey(column)
            && Objects.deepEquals(before.get(column), after.get(column)));
  }
}
