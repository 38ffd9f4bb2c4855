package dev.freshet.cdc;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One event of the change log, as Debezium describes it. */
final class Change {
  enum Kind {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE,
    /** A statement that changes a definition. Only a binary log has these. */
    DDL
  }

  private static final Map<String, Kind> OPERATIONS =
      Map.of("c", Kind.INSERT, "u", Kind.UPDATE, "d", Kind.DELETE, "t", Kind.TRUNCATE);

  final Kind kind;

  private final Struct value;
  private final Struct source;
  private final @Nullable Schema primaryKey;
  private final Table table;
  private final String transaction;

  private Change(Kind kind, Struct value, @Nullable Schema primaryKey) {
    this.kind = kind;
    this.value = value;
    this.source = value.getStruct("source");
    this.primaryKey = primaryKey;
    boolean isPostgres = source.schema().field("txId") != null;
    this.table = new Table(source(isPostgres ? "schema" : "db"), source("table"));
    this.transaction = source(isPostgres ? "txId" : "gtid");
  }

  /** Returns empty for Debezium's own records, such as the definitions that it reads at start. */
  static Optional<Change> of(SourceRecord record) {
    if (!(record.value() instanceof Struct value) || value.schema().field("source") == null) {
      return Optional.empty();
    }
    Kind kind = null;
    if (value.schema().field("op") != null) {
      kind = OPERATIONS.get(value.getString("op"));
    } else if ("false".equals(value.getStruct("source").get("snapshot"))) {
      kind = Kind.DDL;
    }
    return Optional.ofNullable(kind).map(known -> new Change(known, value, record.keySchema()));
  }

  Table table() {
    return table;
  }

  /** The same for all changes of one transaction, and different for the next. */
  String transaction() {
    return transaction;
  }

  /** A detail of where the change came from, or the empty string. */
  String source(String field) {
    return Objects.toString(source.get(field), "");
  }

  String statement() {
    return Objects.toString(value.get("ddl"), "");
  }

  /** A column of the new row, or {@link Values#UNKNOWN}. */
  @Nullable Object after(String column) {
    Struct row = value.getStruct("after");
    return row == null ? Values.UNKNOWN : Values.of(row, column);
  }

  /** A column of the old row, or {@link Values#UNKNOWN}. */
  @Nullable Object before(String column) {
    Struct row = value.getStruct("before");
    if (row != null) {
      return Values.of(row, column);
    }
    // PostgreSQL leaves the old row out when the primary key stays the same.
    return primaryKey != null && primaryKey.field(column) != null ? after(column) : Values.UNKNOWN;
  }
}
