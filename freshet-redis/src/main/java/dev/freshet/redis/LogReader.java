package dev.freshet.redis;

import static dev.freshet.redis.Layout.binary;
import static redis.clients.jedis.Protocol.Command.GETRANGE;

import dev.freshet.redis.Request.Query;
import dev.freshet.redis.Request.Run;
import dev.freshet.redis.Request.Shortcut;
import dev.freshet.spi.Log;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/**
 * Syncs. Most change nothing in the log, and are a <em>glance</em>: plain reads of the header, of a
 * guess at the new records, and of the header again, which shows that the records were not replaced
 * meanwhile. That costs Redis a fraction of a script, which is left for when a glance will not do.
 */
final class LogReader {
  private static final int SPARE_RECORDS = 8;

  /** For more records than this the script costs little extra, and a wrong guess a lot. */
  private static final int MAX_EXPECTED = 1024;

  /** Only the script keeps the log from expiring. */
  private static final long SCRIPT_PERIOD_NANOS = Duration.ofMinutes(10).toNanos();

  private final byte[] name;
  private final Query header;

  // Racy: a lost update only spoils a guess.
  private volatile int recordsLately;
  private volatile long scriptRanAt = System.nanoTime();

  LogReader(byte[] name) {
    this.name = name;
    this.header = range(0, Layout.LOG_HEADER_SIZE);
  }

  Log.Page sync(Log.Tail from, long token, Duration windowIfNew, Function<Request, Reply> server) {
    boolean mayGlance = from.identity() != Log.NONE && from.soleReader() != token;
    Log.Page page = mayGlance ? pageIn(server.apply(glance(from)), from) : null;
    if (page == null) {
      List<byte[]> arguments =
          List.of(
              binary(from.identity()),
              Protocol.toByteArray(from.offset()),
              binary(token),
              binary(windowIfNew.toNanos()),
              binary(from.soleReader()));
      page = Layout.page(server.apply(new Run(Script.SYNC, List.of(name), arguments)).list());
      scriptRanAt = System.nanoTime();
    }
    return page;
  }

  Shortcut glance(Log.Tail from) {
    long first = Layout.LOG_HEADER_SIZE + from.offset() % Log.CAPACITY * Long.BYTES;
    long guess = recordsLately * 5L / 4 + SPARE_RECORDS;
    List<Query> commands = List.of(header, range(first, guess * Long.BYTES), header);
    return new Shortcut(List.of(name), commands.size(), epoch -> commands);
  }

  /** What a glance found, or null if the sync has to create the log, undo a claim or read on. */
  Log.@Nullable Page pageIn(Reply reply, Log.Tail from) {
    List<?> answers = reply.list();
    Log.Tail tail = Layout.header(answers.get(0), reply.epoch());
    Log.Tail later = Layout.header(answers.get(2), reply.epoch());
    long count = tail.offset() - from.offset();
    if (tail.identity() == Log.NONE
        || tail.identity() != from.identity()
        || later.identity() != from.identity()
        || count < 0
        || later.offset() - from.offset() > Log.CAPACITY
        || !(answers.get(1) instanceof byte[] records)) {
      return null;
    }
    recordsLately = (int) Math.min(MAX_EXPECTED, Math.max(count, recordsLately * 15L / 16));
    boolean claimed = tail.soleReader() != Log.NONE && tail.soleReader() != from.soleReader();
    boolean scriptIsDue = System.nanoTime() - scriptRanAt >= SCRIPT_PERIOD_NANOS;
    return claimed || scriptIsDue || count * Long.BYTES > records.length
        ? null
        : new Log.Page(tail, true, Layout.hashes(records, (int) count));
  }

  private Query range(long first, long length) {
    byte[] last = Protocol.toByteArray(first + length - 1);
    return new Query(List.of(GETRANGE.getRaw(), name, Protocol.toByteArray(first), last));
  }
}
