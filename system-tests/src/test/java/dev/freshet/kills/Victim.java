package dev.freshet.kills;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Writer;
import dev.freshet.behind.Counter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.OverloadedException;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.jdbc.CounterColumn;
import dev.freshet.jdbc.RowTable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A node that writes until it is killed, and notes each write in a file before and after. Only one
 * thread at a time writes a given key, so the order of its writes is known.
 */
final class Victim implements AutoCloseable {
  private static final int THREADS = 4;
  private static final int KEYS = 8;
  private static final long VERSIONS_PER_LIFE = 1_000_000_000;

  record Row(long version) {}

  private final HikariDataSource pool = new HikariDataSource();
  private final Freshet freshet;
  final Cache<String, Row> fenced;
  final Cache<String, Row> plain;
  final Counter<String> counts;

  /** The store is a Redis URI or a journal's directory. */
  Victim(String store, String jdbcUrl) {
    pool.setJdbcUrl(jdbcUrl);
    pool.setMaximumPoolSize(3);
    pool.setConnectionTimeout(10_000);
    freshet =
        store.startsWith("redis://")
            ? Freshet.connect(store)
            : Freshet.builder().journal(Path.of(store)).build();
    // Small and frequent batches, so that many kills land inside one.
    var options = new QueueOptions().batchSize(8).maxDelay(Duration.ofMillis(20));
    var table = RowTable.of(pool, "item", "id", String.class, Row.class);
    fenced =
        freshet
            .cache("fenced", String.class, Row.class)
            .writeBehind(table, options)
            .build(table::load);
    plain =
        freshet
            .cache("plain", String.class, Row.class)
            .writeBehind(new Unfenced(table), options)
            .build(table::load);
    counts =
        freshet.counter(
            "counts", String.class, CounterColumn.of(pool, "tally", "id", "n"), options);
  }

  private record Unfenced(RowTable<String, Row> table) implements Writer<String, Row> {
    @Override
    public void put(String key, Row row) throws SQLException {
      table.put(key, row);
    }

    @Override
    public void remove(String key) throws SQLException {
      table.remove(key);
    }
  }

  /** Takes the store, the database, the file for notes, a slot, a life's number and a seed. */
  public static void main(String[] arguments) throws Exception {
    var node = new Victim(arguments[0], arguments[1]);
    var notes = new FileOutputStream(arguments[2]);
    int life = Integer.parseInt(arguments[4]);
    var random = new SplittableRandom(Long.parseLong(arguments[5]));
    var acknowledged = new AtomicInteger();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    for (int thread = 0; thread < THREADS; thread++) {
      String owner = arguments[3] + "." + thread;
      var worker = node.new Worker(notes, owner, life, random.split(), acknowledged);
      new Thread(worker::run).start();
    }
    while (System.in.read() == '\n') {
      int wanted = acknowledged.get() + 10 * THREADS;
      while (acknowledged.get() < wanted) {
        Thread.sleep(5);
      }
      System.out.println("writing");
    }
    Runtime.getRuntime().halt(0);
  }

  @Override
  public void close() {
    freshet.close();
    pool.close();
  }

  private final class Worker {
    private final OutputStream notes;
    private final String owner;
    private final int life;
    private final SplittableRandom random;
    private final AtomicInteger acknowledged;
    private long version;

    /** Rises after each add in doubt, so that no counter has two and every total is exact. */
    private int tally;

    Worker(
        OutputStream notes,
        String owner,
        int life,
        SplittableRandom random,
        AtomicInteger acknowledged) {
      this.notes = notes;
      this.owner = owner;
      this.life = life;
      this.random = random;
      this.acknowledged = acknowledged;
      this.version = life * VERSIONS_PER_LIFE;
    }

    void run() {
      while (true) {
        if (random.nextInt(3) == 0) {
          add();
        } else {
          write();
        }
        LockSupport.parkNanos(random.nextLong(2_000_000));
      }
    }

    private void add() {
      String key = "count:%s.%d.%d".formatted(owner, life, tally);
      long delta = random.nextLong(1, 1_000_000);
      tally += attempt(key, delta, () -> counts.add(key, delta)) == Notes.End.IN_DOUBT ? 1 : 0;
    }

    private void write() {
      boolean isFenced = random.nextBoolean();
      Cache<String, Row> cache = isFenced ? fenced : plain;
      // Half of the keys pass from life to life. The rest keep each life's last writes on view.
      String key =
          "%s:%s.%d.%d"
              .formatted(
                  cache.name(), owner, random.nextBoolean() ? life : 0, random.nextInt(KEYS));
      if (random.nextInt(10) == 0) {
        attempt(key, Notes.ABSENT, () -> cache.remove(key));
      } else {
        long next = ++version;
        attempt(key, next, () -> cache.put(key, new Row(next)));
      }
    }

    private Notes.End attempt(String key, long number, Runnable write) {
      note(key + " " + number);
      Notes.End end = Notes.End.ACKNOWLEDGED;
      try {
        write.run();
        acknowledged.incrementAndGet();
      } catch (WriteInDoubtException e) {
        end = Notes.End.IN_DOUBT;
      } catch (WriteRefusedException | OverloadedException e) {
        end = Notes.End.REFUSED;
      }
      note(key + " " + end);
      return end;
    }

    /** One system call, whose data outlives the process. */
    private void note(String line) {
      try {
        notes.write((line + "\n").getBytes(UTF_8));
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
