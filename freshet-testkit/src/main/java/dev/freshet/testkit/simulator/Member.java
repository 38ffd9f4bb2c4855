package dev.freshet.testkit.simulator;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.internal.node.Keys;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Database;
import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.SimulatedEnvironment;
import dev.freshet.testkit.schedule.Task;
import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Span;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One instance of the application: a real node with a cache of rows and a cache of reports, whose
 * loader reads the rows' cache.
 */
final class Member {
  static final String ROW_CACHE = "row";
  static final String TAG = "rows";
  static final List<Integer> ALL_ROWS = IntStream.range(0, Scenario.ROWS).boxed().toList();

  static final Duration TTL = Duration.ofSeconds(60);
  static final Duration STALENESS = Duration.ofMillis(30);

  /** How long fills are held, or an invalidation is put off, for a source that lags. */
  static final Duration LAG_ALLOWANCE = Duration.ofMillis(300);

  private static final Duration SHORT_TTL = Duration.ofMillis(150);
  private static final double DRIFT = 0.009;

  final World world;
  final Host host;
  final Wire wire;
  final Freshet freshet;
  final Database database;
  final Cache<Integer, Integer> rows;
  final Cache<Integer, Integer> reports;

  /** The transaction that each task is in. */
  final Map<Task, Connection> transactions = new HashMap<>();

  /** Whatever held up the node or one of its tasks, but for outages. */
  final List<Span> troubles = new ArrayList<>();

  final List<Span> pauses = new ArrayList<>();
  final List<Span> cuts = new ArrayList<>();
  final List<Moment> storeLost = new ArrayList<>();

  /** The tasks that have asked the outbox for rows. */
  final Set<Task> pollers = new HashSet<>();

  Moment died = Moment.NEVER;
  long nextPollTakes;

  Member(World world, int index) {
    Scenario scenario = world.scenario;
    this.world = world;
    this.host = world.scheduler.newHost(String.valueOf((char) ('A' + index)));
    this.wire = new Wire(world, this);
    double drift = index == 0 ? DRIFT : -DRIFT;
    var environment =
        new SimulatedEnvironment(
            host, scenario.has(Feature.DRIFT) ? 1 + drift : 1, scenario.odds().clockStall());
    FreshetBuilder builder =
        Freshet.builder()
            .timeout(Duration.ofNanos(Wire.TIMEOUT))
            .environment(environment)
            .executor(environment)
            .store(new NodeStore(world, this, wire))
            .listener(this::hear);
    if (scenario.has(Feature.REFUSE_DEGRADED)) {
      builder.refuseDegradedWrites();
    }
    if (scenario.has(Feature.NARROW_GATE)) {
      builder.outageLoads(1, 100);
    }
    this.freshet = builder.build();
    this.database = freshet.database();
    if (scenario.has(Feature.OUTBOX)) {
      database.useOutbox(new OutboxTable(world, this), scenario.has(Feature.ROW_PER_WRITE));
    }
    CacheBuilder<Integer, Integer> rowCache = define(freshet, ROW_CACHE);
    scenario.features().forEach(feature -> configure(rowCache, feature, index));
    this.rows = rowCache.build(this::loadRow);
    this.reports = define(freshet, "report").build(this::loadReport);
  }

  private CacheBuilder<Integer, Integer> define(Freshet freshet, String name) {
    CacheBuilder<Integer, Integer> cache =
        freshet
            .cache(name, Integer.class, Integer.class)
            .ttl(TTL)
            .absentTtl(TTL)
            .maxLoadTime(Duration.ofMinutes(2));
    return world.scenario.has(Feature.AUDIT)
        ? cache.audit(Alarms.CHECKS_PER_SECOND, Alarms.PATIENCE)
        : cache;
  }

  private void configure(CacheBuilder<Integer, Integer> cache, Feature feature, int index) {
    switch (feature) {
      case NO_NEAR_TIER -> cache.nearSize(index == world.scenario.nodes() - 1 ? 0 : 100);
      case BULK_LOADER -> cache.bulkLoader(this::loadRows);
      case KEY_TAGS -> cache.keyTags(row -> List.of(TAG));
      case VALUE_TAGS -> cache.tags((row, value) -> List.of(TAG));
      case SHORT_TTL -> cache.ttl(SHORT_TTL).absentTtl(SHORT_TTL);
      case REFRESH_AHEAD -> cache.refreshAhead();
      case STALE_IF_ERROR -> cache.staleIfError(Duration.ofSeconds(5));
      case LOAD_TIMEOUT -> cache.loadTimeout(Duration.ofMillis(40));
      case RELOAD -> cache.reloadEvery(Duration.ofMillis(150), () -> ALL_ROWS, 1_000);
      case MAX_STALENESS -> cache.maxStaleness(STALENESS);
      case HOLD_FILLS -> cache.holdFillsAfterWrite(LAG_ALLOWANCE);
      case INVALIDATE_AGAIN -> cache.invalidateAgainAfter(LAG_ALLOWANCE);
      case VERSIONS ->
          cache.versionedBy(value -> world.history.factsOf(value).get(0).version().number);
      default -> {}
    }
  }

  static Key keyOf(int row) {
    return new Key(Keys.entryPrefix(ROW_CACHE) + row);
  }

  boolean isAlive() {
    return died.equals(Moment.NEVER);
  }

  /** Records a read. One inside a transaction counts as starting when its snapshot did. */
  void read(Supplier<List<Fact>> read) {
    Connection transaction = transactions.get(world.scheduler.current());
    Moment start = transaction == null ? world.history.now() : transaction.snapshot();
    world.history.read(this, start, read.get());
  }

  Fact getRow(int row) {
    return world.history.factOf(row, rows.get(row));
  }

  List<Fact> getAllRows() {
    Map<Integer, Integer> values = rows.getAll(ALL_ROWS);
    return ALL_ROWS.stream().map(row -> world.history.factOf(row, values.get(row))).toList();
  }

  List<Fact> getReport(int depth) {
    return world.history.factsOf(Objects.requireNonNull(reports.get(depth)));
  }

  /** Notes that the calling task, or with no task the node, is held up from now. */
  void troubled(long nanos, @Nullable Task task) {
    long now = world.scheduler.now();
    troubles.add(new Span(now, now + nanos, task));
    world.hazards.lastsFor(nanos);
  }

  private int loadReport(int depth) {
    return world.history.valueOf(depth == 1 ? getAllRows() : getReport(depth - 1));
  }

  private Map<Integer, Integer> loadRows(List<Integer> wanted) throws SQLException {
    Map<Integer, Integer> values = new HashMap<>();
    for (int row : wanted) {
      Integer value = loadRow(row);
      if (value != null) {
        values.put(row, value);
      }
    }
    return values;
  }

  private @Nullable Integer loadRow(int row) throws SQLException {
    if (world.hazards.strike(Fault.Site.LOAD) != null) {
      throw new SQLException("The load failed.");
    }
    Connection transaction = transactions.get(world.scheduler.current());
    Fact fact = transaction == null ? world.database.load(row) : transaction.select(row);
    if (world.scenario.has(Feature.LOADER_TAGS)) {
      freshet.tag(TAG);
    }
    return fact.version().absent ? null : world.history.valueOf(List.of(fact));
  }

  private void hear(Event event) {
    if (event instanceof Event.StoreLost) {
      world.timeline.note(() -> this + " stops using the store");
      storeLost.add(world.history.now());
    } else if (event instanceof Event.StoreRegained) {
      world.timeline.note(() -> this + " uses the store again");
      world.tally.count(Sight.REJOIN);
    } else if (event instanceof Event.StaleEntry alarm) {
      world.alarms.hear(this, alarm);
    } else if (event instanceof Event.WriteDegraded) {
      world.timeline.note(() -> "the write is degraded");
      world.tally.count(Sight.DEGRADED_WRITE);
      world.history.currentWrite().degraded = true;
    } else if (event instanceof Event.BackgroundFailure failure
        && !(failure.cause() instanceof SQLException)) {
      throw new AssertionError("Failed to " + failure.task(), failure.cause());
    }
  }

  @Override
  public String toString() {
    return host.name();
  }
}
