package dev.freshet.bench.contender;

import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.PostgresDatabase;
import dev.freshet.bench.data.Row;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The usual pattern: load and put on a miss, and remove after a commit. It takes no locks. */
abstract class CacheAsideNode implements Node {
  private final Setup setup;
  private final Database database;
  private final Shape shape;

  CacheAsideNode(Setup setup) {
    this.setup = setup;
    database = setup.database();
    shape = setup.shape();
  }

  abstract @Nullable Object get(Object key);

  abstract void put(Object key, Object value);

  abstract void remove(Object key);

  /** Returns the values that are cached. */
  Collection<?> getAll(Set<?> keys) {
    return keys.stream().map(this::get).filter(Objects::nonNull).toList();
  }

  void putAll(Map<Object, Object> entries) {
    entries.forEach(this::put);
  }

  CompletionStage<?> getAsync(Object key) {
    return CompletableFuture.<@Nullable Object>completedFuture(get(key));
  }

  @Override
  public final Row read(Long id) {
    Object key = shape.key(id);
    Object value = get(key);
    if (value != null) {
      return Shape.row(value);
    }
    Row row = database.load(id);
    put(key, shape.value(row));
    return row;
  }

  @Override
  public final List<Row> readAll(Set<Long> ids) {
    List<Row> rows = Shape.rows(getAll(shape.keys(ids)));
    if (rows.size() < ids.size()) {
      Set<Long> missing = new HashSet<>(ids);
      rows.forEach(row -> missing.remove(row.id()));
      Map<Object, Object> loaded = new HashMap<>();
      for (Long id : missing) {
        Row row = database.load(id);
        rows.add(row);
        loaded.put(shape.key(id), shape.value(row));
      }
      putAll(loaded);
    }
    return rows;
  }

  @Override
  public final CompletableFuture<Row> readAsync(Long id) {
    return getAsync(shape.key(id))
        .toCompletableFuture()
        .thenCompose(
            value ->
                value == null
                    ? CompletableFuture.supplyAsync(() -> read(id))
                    : CompletableFuture.completedFuture(Shape.row(value)));
  }

  @Override
  public final long write(Long id) {
    long version =
        setup.transactions()
            ? PostgresDatabase.updateInTransaction(setup.pool(), id, () -> {})
            : database.update(id);
    remove(shape.key(id));
    return version;
  }
}
