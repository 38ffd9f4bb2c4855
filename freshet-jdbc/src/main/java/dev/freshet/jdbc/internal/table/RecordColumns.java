package dev.freshet.jdbc.internal.table;

import dev.freshet.error.FreshetException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's components as columns, named in snake case. */
public final class RecordColumns<V extends Record> {
  private final List<Method> accessors;
  private final Constructor<V> constructor;

  public RecordColumns(Class<V> type) {
    accessors =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
    accessors.forEach(accessor -> accessor.setAccessible(true));
    try {
      constructor =
          type.getDeclaredConstructor(
              accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every record has a canonical constructor", e);
    }
    constructor.setAccessible(true);
  }

  public List<String> names() {
    return accessors.stream().map(accessor -> Names.snakeCase(accessor.getName())).toList();
  }

  /** Reads the columns in the order of {@link #names}, from the first of the row. */
  public V read(ResultSet row) throws SQLException {
    @Nullable Object[] components = new Object[accessors.size()];
    for (int i = 0; i < components.length; i++) {
      components[i] = Cells.read(row, i + 1, accessors.get(i).getReturnType());
    }
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw new FreshetException("A row was refused by " + constructor.getName() + ".", e);
    }
  }

  public @Nullable Object component(V value, int index) {
    try {
      return accessors.get(index).invoke(value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("Cannot call " + accessors.get(index), e);
    }
  }
}
