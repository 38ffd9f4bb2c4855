package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spi.Key;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Events that real servers send only rarely, or only at great length. */
class TranslatorTest {
  private static final Schema KEY = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("id", Schema.INT32_SCHEMA)
          .field("slug", Schema.STRING_SCHEMA)
          .optional()
          .build();
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .field("schema", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .field("txId", Schema.INT64_SCHEMA)
          .build();
  private static final Schema EVENT =
      SchemaBuilder.struct()
          .field("op", Schema.STRING_SCHEMA)
          .field("before", ROW)
          .field("after", ROW)
          .field("source", SOURCE)
          .build();

  @Test
  void aMissingOldRowWidensUnlessTheColumnIsThePrimaryKey() {
    Change update = update(1, null, row(7, "new"));

    assertThat(keys(translator("id"), update)).contains("page:7").doesNotContain("*page");
    assertThat(keys(translator("slug"), update)).contains("*page");
  }

  @Test
  void aPlaceholderIsNotTakenForTheValue() {
    Change update = update(1, row(7, "old"), row(7, "__debezium_unavailable_value"));

    assertThat(keys(translator("slug"), update)).containsExactly("page:old", "*page");
  }

  @Test
  void aHugeTransactionWidensOnceAndTheNextIsExactAgain() {
    Translator translator = translator("slug");
    Change huge = update(1, row(7, "a"), row(7, "a"));

    assertThat(translator.keysOf(Collections.nCopies(Translator.MAX_ROWS, huge)))
        .containsExactly(new Key("page:a"));
    assertThat(keys(translator, huge)).containsExactly("*page");
    assertThat(keys(translator, huge)).isEmpty();
    assertThat(keys(translator, update(2, row(7, "a"), row(7, "b"))))
        .containsExactly("page:a", "page:b");
  }

  @Test
  void aCompositeKeyThatWouldBeHashedWidens() {
    Change update = update(1, row(7, "a"), row(7, "b".repeat(300)));

    assertThat(keys(translator("id", "slug"), update)).contains("page:(7,a)", "*page");
  }

  private static Translator translator(String... columns) {
    Mapping mapping = Mapping.from("page", columns).toKey("page");
    Plan.Route route = Plan.Route.of(mapping, new Table("public", "page"), List.of("id", "slug"));
    return new Translator(new Plan(List.of(route), List.of()), new Progress(stats -> {}));
  }

  private static List<String> keys(Translator translator, Change change) {
    return translator.keysOf(List.of(change)).stream().map(Key::text).toList();
  }

  private static Struct row(int id, String slug) {
    return new Struct(ROW).put("id", id).put("slug", slug);
  }

  private static Change update(long transaction, Struct before, Struct after) {
    Struct source =
        new Struct(SOURCE).put("schema", "public").put("table", "page").put("txId", transaction);
    Struct event =
        new Struct(EVENT)
            .put("op", "u")
            .put("before", before)
            .put("after", after)
            .put("source", source);
    return Change.of(new SourceRecord(Map.of(), Map.of(), "topic", KEY, null, EVENT, event))
        .orElseThrow();
  }
}
