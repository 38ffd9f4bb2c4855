package dev.freshet.cli.ops;

import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.Output;
import dev.freshet.internal.behind.Payload;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.State;
import dev.freshet.spi.WriteQueue.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code freshet queue}. */
@Command(
    name = "queue",
    header = "Show write-behind backlogs and dead letters, and replay those.",
    description =
        "With a cache's name, also lists its dead letters. Exits with 1 if there are any, or if"
            + " --replay finds none for a key.")
public final class QueueCommand extends StoreCommand {
  private static final int PAGE = 500;
  private static final int MOST_LETTERS = 10_000;

  record Backlog(
      String name, long waiting, long retrying, long held, long dead, long oldestMillis) {}

  record Letter(String key, String change, String reason) {}

  record Result(List<Backlog> queues, @Nullable List<Letter> deadLetters) {}

  record Replayed(String name, long replayed) {}

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "CACHE",
      description = "A cache or counter.")
  private @Nullable String cache;

  @Parameters(index = "1..*", paramLabel = "KEY", description = "With --replay, only these keys.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--replay",
      description = "Put dead letters back in line, for the application to write.")
  private boolean replay;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many dead letters to list, oldest first. ${DEFAULT-VALUE} by default.")
  private int limit = 20;

  @Override
  int run(Store store) {
    if (replay ? cache == null : !keys.isEmpty()) {
      throw new IllegalArgumentException("To replay, write: freshet queue CACHE [KEY...] --replay");
    } else if (limit < 1 || limit > MOST_LETTERS) {
      throw new IllegalArgumentException("--limit must be from 1 to " + MOST_LETTERS + ".");
    }
    Queues queues = (Queues) store;
    List<String> names = queues.queueNames();
    if (cache == null) {
      return show(names.stream().map(name -> backlog(name, open(queues, name))).toList(), null);
    }
    String name = find(cache, names);
    WriteQueue queue = open(queues, name);
    if (replay) {
      return replay(name, queue);
    }
    List<Letter> letters =
        queue.list(State.DEAD, 0, limit).stream()
            .map(
                dead ->
                    new Letter(Names.of(dead.entry()).key(), Payload.describe(dead), dead.reason()))
            .toList();
    return show(List.of(backlog(name, queue)), letters);
  }

  private static WriteQueue open(Queues queues, String name) {
    return queues.queue(name, Queues.Confirmation.NONE);
  }

  private String find(String typed, List<String> names) {
    return Names.caches(typed).stream()
        .filter(names::contains)
        .findFirst()
        .orElseThrow(
            () ->
                new CommandFailure(
                    CommandFailure.NEGATIVE,
                    "There is no queue '%s' in namespace '%s'. List them with 'freshet queue'."
                        .formatted(typed, redis.namespace())));
  }

  private static Backlog backlog(String name, WriteQueue queue) {
    Status now = queue.status();
    long oldest = TimeUnit.MICROSECONDS.toMillis(Math.max(0, now.now() - now.oldest()));
    return new Backlog(name, now.waiting(), now.retrying(), now.held(), now.dead(), oldest);
  }

  private int replay(String name, WriteQueue queue) {
    List<String> missing = new ArrayList<>();
    for (String key : keys) {
      // The first that fits: unlike an invalidation, a replay of one too many changes a row.
      if (Names.entries(name, key).stream().noneMatch(entry -> queue.replay(List.of(entry)) > 0)) {
        missing.add(key);
      }
    }
    long count = keys.isEmpty() ? replayAll(queue) : keys.size() - missing.size();
    output.print(new Replayed(name, count), () -> List.of("Dead letters back in line: " + count));
    if (!missing.isEmpty()) {
      throw new CommandFailure(
          CommandFailure.NEGATIVE, "There is no dead letter for: " + String.join(", ", missing));
    }
    return ExitCode.OK;
  }

  /** No more than there were at the start, since a letter may die again meanwhile. */
  private long replayAll(WriteQueue queue) {
    long total = queue.status().dead();
    long replayed = 0;
    for (long done = 0; done < total; done += PAGE) {
      if (done > 0 && done % MOST_LETTERS == 0) {
        output.note("Replayed %d of %d".formatted(replayed, total));
      }
      int size = (int) Math.min(PAGE, total - done);
      List<Key> page = queue.list(State.DEAD, 0, size).stream().map(Item::entry).toList();
      replayed += page.isEmpty() ? 0 : queue.replay(page);
    }
    return replayed;
  }

  private int show(List<Backlog> queues, @Nullable List<Letter> letters) {
    output.print(new Result(queues, letters), () -> text(queues, letters));
    return queues.stream().anyMatch(queue -> queue.dead() > 0)
        ? CommandFailure.NEGATIVE
        : ExitCode.OK;
  }

  private List<String> text(List<Backlog> queues, @Nullable List<Letter> letters) {
    if (queues.isEmpty()) {
      return List.of("Nothing is written behind in namespace '" + redis.namespace() + "'.");
    }
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("QUEUE", "WAITING", "OLDEST", "RETRYING", "HELD", "DEAD"));
    for (Backlog queue : queues) {
      String oldest =
          queue.waiting() == 0 ? "-" : Output.duration(Duration.ofMillis(queue.oldestMillis()));
      rows.add(
          List.of(
              queue.name(), queue.waiting(), oldest, queue.retrying(), queue.held(), queue.dead()));
    }
    List<String> lines = Output.table(rows);
    if (letters != null) {
      for (Letter letter : letters) {
        lines.addAll(
            List.of(
                "",
                "Dead letter " + letter.key(),
                "  Change  " + letter.change(),
                "  Reason  " + letter.reason()));
      }
    }
    return lines;
  }
}
