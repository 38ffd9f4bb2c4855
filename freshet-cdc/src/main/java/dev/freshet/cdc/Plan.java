package dev.freshet.cdc;

import dev.freshet.spi.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The mappings, checked against the database.
 *
 * @param cascades changes that reach mapped tables without appearing in the change log
 */
record Plan(List<Route> routes, List<Cascade> cascades) {
  /**
   * A mapping, with the table and columns that its names mean.
   *
   * @param anyColumn stands in when the mapping has none, as Debezium drops rows without columns
   */
  record Route(Mapping mapping, Table table, List<String> columns, String anyColumn) {
    /** Finds the mapping's columns among the table's, ignoring case where that is unambiguous. */
    static Route of(Mapping mapping, Table table, List<String> available) {
      List<String> columns = new ArrayList<>();
      for (String wanted : mapping.columns) {
        List<String> alike = available.stream().filter(wanted::equalsIgnoreCase).toList();
        if (!alike.contains(wanted) && alike.size() != 1) {
          throw new SetupException(
              "Table %s has no column '%s' that can be followed. Map one of: %s.",
              table, wanted, String.join(", ", available));
        }
        columns.add(alike.contains(wanted) ? wanted : alike.get(0));
      }
      return new Route(mapping, table, columns, available.get(0));
    }
  }

  /**
   * A foreign key whose action may change the rows of a mapped table, directly or through others.
   *
   * @param columns the parent's columns that it refers to
   * @param wide what to invalidate when it fires
   */
  record Cascade(
      Table parent, List<String> columns, boolean onDelete, boolean onUpdate, Key wide) {}

  /** Every table to follow, with the columns that are needed of it. */
  Map<Table, Set<String>> columns() {
    Map<Table, Set<String>> all = new LinkedHashMap<>();
    for (Route route : routes) {
      all.computeIfAbsent(route.table(), table -> new LinkedHashSet<>())
          .addAll(route.columns().isEmpty() ? List.of(route.anyColumn()) : route.columns());
    }
    for (Cascade cascade : cascades) {
      all.computeIfAbsent(cascade.parent(), table -> new LinkedHashSet<>())
          .addAll(cascade.columns());
    }
    return all;
  }

  /** Covers everything that the mappings could invalidate. */
  List<Key> wide() {
    return routes.stream().map(route -> route.mapping().wide).distinct().toList();
  }
}
