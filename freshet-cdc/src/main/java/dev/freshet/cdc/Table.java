package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/**
 * A table's name, spelled as the change log spells it.
 *
 * @param schema on MariaDB and MySQL, the database
 */
record Table(String schema, String name) {
  String quoted(char quote) {
    String mark = String.valueOf(quote);
    return Stream.of(schema, name)
        .map(part -> mark + part.replace(mark, mark + mark) + mark)
        .collect(joining("."));
  }

  @Override
  public String toString() {
    return schema + '.' + name;
  }
}
