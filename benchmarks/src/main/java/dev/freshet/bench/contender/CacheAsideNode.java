package dev.freshet.bench.contender;

import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.Row;
import org.jspecify.annotations.Nullable;

/** The usual pattern: load and put on a miss, and remove after a commit. It takes no locks. */
abstract class CacheAsideNode implements Node {
  private final Database database;

  CacheAsideNode(Setup setup) {
    database = setup.database();
  }

  abstract @Nullable Row get(Long id);

  abstract void put(Long id, Row row);

  abstract void remove(Long id);

  @Override
  public final Row read(Long id) {
    Row row = get(id);
    if (row == null) {
      row = database.load(id);
      put(id, row);
    }
    return row;
  }

  @Override
  public final long write(Long id) {
    long version = database.update(id);
    remove(id);
    return version;
  }
}
