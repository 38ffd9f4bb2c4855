package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import dev.freshet.spi.Key;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out what changes invalidate. Where it cannot tell, it widens; it never leaves one out. */
final class Translator {
  /** Past this many rows of one table, a transaction counts as having changed all of them. */
  static final int MAX_ROWS = 100_000;

  private static final Logger logger = LoggerFactory.getLogger(Follower.class);

  private final Progress progress;
  private final Map<Table, List<Plan.Route>> routes;
  private final Map<Table, List<Plan.Cascade>> cascades;
  private final Pattern followedNames;
  private final Set<Mapping> warned = new HashSet<>();

  private final Map<Table, Long> rowsOfTransaction = new HashMap<>();
  private String transaction = "";

  Translator(Plan plan, Progress progress) {

    this.progress = progress;
    this.routes = plan.routes().stream().collect(Collectors.groupingBy(Plan.Route::table));
    this.cascades = plan.cascades().stream().collect(Collectors.groupingBy(Plan.Cascade::parent));
    String names =
        plan.columns().keySet().stream()
            .map(
                table ->
                    Pattern.quote(table.name())
                        + "|(database|schema)\\b.*\\b"
                        + Pattern.quote(table.schema()))
            .collect(joining("|"));
    this.followedNames = Pattern.compile("(?isu)(?<!\\w)(" + names + ")(?!\\w)");
  }

  /** Whether the change may have altered the definition of a followed table. */
  boolean redefines(Change change) {
    return change.kind == Change.Kind.DDL && followedNames.matcher(change.statement()).find();
  }

  /** The caller must deliver these keys, once the changes are visible, before it asks for more. */
  Set<Key> keysOf(List<Change> changes) {
    Set<Key> keys = new LinkedHashSet<>();
    for (Change change : changes) {
      if (change.kind != Change.Kind.DDL) {
        addMapped(change, keys);
        addCascaded(change, keys);
      }
    }
    return keys;
  }

  boolean isMapped(Change change) {
    return change.kind != Change.Kind.DDL && routes.containsKey(change.table());
  }

  private void addMapped(Change change, Set<Key> keys) {
    long rows = countRow(change);
    for (Plan.Route route : routes.getOrDefault(change.table(), List.of())) {
      // The whole transaction is visible by the time of delivery, so one widening covers its rest.
      if (change.kind == Change.Kind.TRUNCATE || rows == MAX_ROWS + 1) {
        widen(route.mapping().wide, keys);
      } else if (rows <= MAX_ROWS) {
        if (change.kind != Change.Kind.INSERT) {
          addRow(route, change::before, keys);
        }
        if (change.kind != Change.Kind.DELETE) {
          addRow(route, change::after, keys);
        }
      }
    }
  }

  private long countRow(Change change) {
    String current = change.transaction();
    if (current.isEmpty() || !current.equals(transaction)) {
      transaction = current;
      rowsOfTransaction.clear();
    }
    return rowsOfTransaction.merge(change.table(), 1L, Long::sum);
  }

  private void addRow(Plan.Route route, Function<String, @Nullable Object> row, Set<Key> keys) {
    Mapping mapping = route.mapping();
    try {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < mapping.columns.size(); i++) {
        values.put(mapping.columns.get(i), row.apply(route.columns().get(i)));
      }
      Optional<List<Key>> names =
          values.containsValue(Values.UNKNOWN)
              ? Optional.empty()
              : mapping.names.of(new Row(values));
      names.ifPresentOrElse(keys::addAll, () -> giveUp(mapping, null, keys));
    } catch (RuntimeException e) {
      giveUp(mapping, e, keys);
    }
  }

  private void giveUp(Mapping mapping, @Nullable RuntimeException cause, Set<Key> keys) {
    widen(mapping.wide, keys);
    if (warned.add(mapping)) {
      logger.warn(
          "The mapping {} cannot tell what a row stands for, so it invalidates everything that it"
              + " could mean. Map columns of an integer, decimal, text, UUID, binary or date type,"
              + " or give it a function that handles this row.",
          mapping,
          cause);
    }
  }

  private void addCascaded(Change change, Set<Key> keys) {
    for (Plan.Cascade cascade : cascades.getOrDefault(change.table(), List.of())) {
      boolean fires =
          switch (change.kind) {
            case UPDATE ->
                cascade.onUpdate() && cascade.columns().stream().anyMatch(c -> differs(change, c));
            // Debezium reports a new primary key as a delete and an insert.
            case DELETE -> cascade.onDelete() || cascade.onUpdate();
            default -> false;
          };
      if (fires) {
        widen(cascade.wide(), keys);
      }
    }
  }

  private static boolean differs(Change change, String column) {
    Object before = change.before(column);
    return Values.UNKNOWN.equals(before) || !Objects.deepEquals(before, change.after(column));
  }

  private void widen(Key wide, Set<Key> keys) {
    if (keys.add(wide)) {
      progress.widenings.increment();
    }
  }
}
