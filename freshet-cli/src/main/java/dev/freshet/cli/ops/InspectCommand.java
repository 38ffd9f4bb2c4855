package dev.freshet.cli.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.Output;
import dev.freshet.cli.ops.Names.Kind;
import dev.freshet.cli.ops.Names.Name;
import dev.freshet.internal.read.Inspection;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code freshet inspect}. */
@Command(
    name = "inspect",
    header = "Show one entry: its state, TTL, format, tags and value.",
    description = "Changes nothing. Exits with 1 unless a read would get the entry from Redis.")
public final class InspectCommand extends StoreCommand {
  enum State {
    CACHED("a read gets this value"),
    NO_ROW("a read gets the cached absence of the row"),
    INVALIDATED("something that it rests on was written or evicted, so a read loads it again"),
    EXPIRED("kept only for staleIfError"),
    LOADING("a reader holds the lease"),
    WRITING("a writer has marked it, so reads load and store nothing"),
    UNREADABLE("written by another release of Freshet, or damaged"),
    ABSENT("not in Redis");

    final String meaning;

    State(String meaning) {
      this.meaning = meaning;
    }

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  record Dependency(String kind, String name, boolean current) {}

  /** The value is JSON, unless a codec of the application's wrote it as bytes. */
  @SuppressWarnings("ArrayRecordComponent") // Only printed.
  record Stored(
      long ttlMillis,
      @Nullable Long ageMillis,
      String format,
      List<Dependency> restsOn,
      @JsonRawValue @Nullable String value,
      byte @Nullable [] bytes) {}

  record Result(String cache, String key, String state, @Nullable Stored stored) {}

  @Parameters(index = "0", paramLabel = "CACHE", description = "The cache's name.")
  private String cache = "";

  @Parameters(
      index = "1",
      paramLabel = "KEY",
      description = "The key's text, such as 42, alice or (7,A).")
  private String key = "";

  @Override
  int run(Store store) throws InterruptedException {
    List<Key> names = Names.entries(cache, key);
    List<Entry> entries = store.fetch(names);
    for (int i = 0; i < names.size(); i++) {
      Entry entry = entries.get(i);
      if (entry instanceof Entry.Value value) {
        return show(names.get(i), Inspection.of(store, names.get(i), value));
      } else if (!entry.equals(Entry.ABSENT)) {
        return show(
            names.get(i), entry instanceof Entry.Leased ? State.LOADING : State.WRITING, null);
      }
    }
    String unknown = Census.doubt(store, cache, redis.namespace(), output);
    if (unknown != null) {
      throw new CommandFailure(CommandFailure.NEGATIVE, unknown);
    }
    return show(names.get(0), State.ABSENT, null);
  }

  private int show(Key name, @Nullable Inspection entry) {
    if (entry == null) {
      return show(name, State.UNREADABLE, null);
    }
    List<Dependency> restsOn = new ArrayList<>();
    entry
        .stamps()
        .forEach(
            (stamp, current) -> {
              Name other = Names.of(stamp);
              if (!current || other.kind() == Kind.TAG || other.kind() == Kind.ENTRY) {
                restsOn.add(new Dependency(other.kind().label(), other.text(), current));
              }
            });
    String json = json(entry);
    return show(
        name,
        stateOf(entry),
        new Stored(
            entry.timeLeft().toMillis(),
            entry.age() == null ? null : entry.age().toMillis(),
            HexFormat.of().toHexDigits(entry.format()),
            restsOn,
            json,
            json == null ? entry.value() : null));
  }

  private static State stateOf(Inspection entry) {
    if (entry.stamps().containsValue(false)) {
      return State.INVALIDATED;
    } else if (entry.timeLeft().isNegative()) {
      return State.EXPIRED;
    }
    return entry.value() == null ? State.NO_ROW : State.CACHED;
  }

  private static @Nullable String json(Inspection entry) {
    byte[] value = entry.value();
    try {
      return value == null ? null : ValueFormat.toJson(value, entry.legend());
    } catch (IOException ownCodec) {
      return null;
    }
  }

  private int show(Key key, State state, @Nullable Stored stored) {
    Name name = Names.of(key);
    output.print(
        new Result(name.cache(), name.key(), state.label(), stored),
        () -> text(name, state, stored));
    return state == State.CACHED || state == State.NO_ROW ? ExitCode.OK : CommandFailure.NEGATIVE;
  }

  private static List<String> text(Name name, State state, @Nullable Stored stored) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Entry", name.text()));
    rows.add(List.of("State", state.label() + ": " + state.meaning));
    if (stored != null) {
      rows.add(List.of("TTL left", millis(stored.ttlMillis())));
      if (stored.ageMillis() != null) {
        rows.add(List.of("Age", millis(stored.ageMillis())));
      }
      rows.add(List.of("Format", stored.format()));
      for (Dependency other : stored.restsOn()) {
        String changed = other.current() ? "" : " (changed)";
        rows.add(List.of("Rests on", other.kind() + " " + other.name() + changed));
      }
      if (stored.value() != null) {
        rows.add(List.of("Value", stored.value()));
      } else if (stored.bytes() != null) {
        rows.add(List.of("Bytes", new String(stored.bytes(), UTF_8)));
      }
    }
    return Output.table(rows);
  }

  private static String millis(long millis) {
    return millis < 0 ? "none" : Output.duration(Duration.ofMillis(millis));
  }
}
