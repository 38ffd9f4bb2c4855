package dev.freshet.jdbc.internal.table;

import java.lang.invoke.MethodType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Single values to and from JDBC, where drivers differ or lack a type. */
public final class Cells {
  private Cells() {}

  /** An enum goes by its name, and an instant in UTC. */
  public static void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof Instant instant) {
      statement.setTimestamp(index, Timestamp.from(instant), utc());
    } else {
      statement.setObject(index, value instanceof Enum<?> constant ? constant.name() : value);
    }
  }

  /** Returns an instance of the type, boxed, or null. */
  public static @Nullable Object read(ResultSet row, int index, Class<?> declared)
      throws SQLException {
    Object value = readAs(row, index, MethodType.methodType(declared).wrap().returnType());
    if (!row.wasNull()) {
      return value;
    }
    if (declared.isPrimitive()) {
      throw new SQLDataException(
          "Column %s is NULL, which no %s can hold. Declare its component with the boxed type."
              .formatted(row.getMetaData().getColumnLabel(index), declared));
    }
    return null;
  }

  private static @Nullable Object readAs(ResultSet row, int index, Class<?> type)
      throws SQLException {
    // PostgreSQL's getObject wants the column's exact type.
    if (type == String.class) {
      return row.getString(index);
    } else if (type == Long.class) {
      return row.getLong(index);
    } else if (type == Integer.class) {
      return row.getInt(index);
    } else if (type == Double.class) {
      return row.getDouble(index);
    } else if (type == byte[].class) {
      return row.getBytes(index);
    } else if (type == Instant.class) {
      Timestamp time = row.getTimestamp(index, utc());
      return time == null ? null : time.toInstant();
    }
    return type.isEnum() ? constant(type, row.getString(index)) : row.getObject(index, type);
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The caller has checked that it is an enum.
  private static @Nullable Object constant(Class<?> type, @Nullable String name) {
    return name == null ? null : Enum.valueOf((Class) type, name);
  }

  private static Calendar utc() {
    return Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC));
  }
}
