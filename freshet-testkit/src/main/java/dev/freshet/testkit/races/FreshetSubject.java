package dev.freshet.testkit.races;

import static dev.freshet.testkit.races.Step.Target.CACHE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.codec.Codec;
import dev.freshet.spi.Database;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import dev.freshet.spi.StoreException;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.schedule.RoutedStore;
import dev.freshet.testkit.schedule.SharedStore;
import dev.freshet.testkit.schedule.SimulatedEnvironment;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Real Freshet nodes on a shared store. The model database has no JDBC, so this class does what
 * freshet-jdbc would: it reports each transaction to a {@link Session}, keeps an outbox, and loads
 * from the replica only if that has caught up.
 */
final class FreshetSubject implements Subject, Route {
  private static final String TAG = "row";
  private static final Set<String> STEPS_ON_THE_LOG = Set.of("sync", "open", "close", "append");

  /** One byte, so that a timeline can read the value off the end of an entry. */
  private static final class ByteCodec implements Codec<Integer> {
    @Override
    public byte[] encode(Integer value) {
      return new byte[] {value.byteValue()};
    }

    @Override
    public Integer decode(byte[] bytes) {
      return (int) bytes[0];
    }
  }

  private final Stage stage;
  private final UnaryOperator<CacheBuilder<String, Integer>> options;
  private final SharedStore store;
  private final ModelOutbox outbox;

  FreshetSubject(Stage stage, UnaryOperator<CacheBuilder<String, Integer>> options) {
    this.stage = stage;
    this.options = options;
    this.store = new SharedStore(stage.scheduler);
    this.outbox = new ModelOutbox(stage);
  }

  @Override
  public Node start(Host host) {
    return new FreshetNode(host);
  }

  @Override
  public <T> T send(Route.Step<T> step) {
    String command = step.name();
    for (Key key : step.keys()) {
      command += " " + key.text();
    }
    try {
      stage.beforeCommand(command);
    } catch (FaultException e) {
      throw new StoreException(StoreException.Kind.UNAVAILABLE, "The link is cut.", e);
    }
    if (stage.hazard == Hazard.EVICTION) {
      mayEvict(step);
    }
    T answer = step.action().apply(store.contents());
    stage.record(CACHE, command);
    return answer;
  }

  private void mayEvict(Route.Step<?> step) {
    for (Key key : store.keys()) {
      if (step.keys().contains(key)) {
        stage.mayEvict(key.text(), () -> store.evict(key));
      }
    }
    if (STEPS_ON_THE_LOG.contains(step.name())) {
      stage.mayEvict("the log", store::evictLog);
    }
  }

  @Override
  public long longestTtl() {
    return Policies.TTL.toNanos();
  }

  @Override
  public String describeCache() {
    return store.keys().stream()
        .filter(key -> !key.isWide())
        .map(key -> key.text() + "=" + describe(store.contents().fetch(List.of(key)).get(0)))
        .collect(joining(" "));
  }

  private static String describe(Entry entry) {
    if (entry instanceof Entry.Value value) {
      byte[] payload = value.payload();
      return payload.length == 0 ? "token" : Byte.toString(payload[payload.length - 1]);
    }
    return entry instanceof Entry.Leased
        ? "lease"
        : entry instanceof Entry.Writing ? "mark" : "none";
  }

  private final class FreshetNode implements Node {
    private final Freshet freshet;
    private final Database hook;
    private final Cache<String, Integer> cache;

    FreshetNode(Host host) {
      freshet =
          Freshet.builder()
              .environment(new SimulatedEnvironment(host))
              .store(new RoutedStore(FreshetSubject.this))
              .build();
      hook = freshet.database();
      hook.useOutbox(outbox, false);
      cache =
          options
              .apply(freshet.cache("shop", String.class, Integer.class))
              .ttl(Policies.TTL)
              .codec(new ByteCodec())
              .build(this::load);
    }

    private Integer load(String key) {
      if (key.equals(DERIVED_KEY)) {
        freshet.tag(TAG);
      }
      ModelDatabase database = stage.database;
      boolean behind = stage.hazard == Hazard.LAGGING_REPLICA && !database.isReplicaCurrent();
      return (behind ? database.readPrimary() : database.read()).value();
    }

    @Override
    public int read(String key) {
      return requireNonNull(cache.get(key));
    }

    @Override
    public void write(int value) {
      Session session = begin();
      try {
        session.beforeWrite();
        stage.database.update(value);
        cache.invalidate(ROW_KEY);
        if (stage.hazard == Hazard.DERIVED_KEY) {
          freshet.invalidateTag(TAG);
        }
        commit(session.beforeCommit(outbox));
      } finally {
        session.close();
      }
    }

    private void commit(Session.Commit commit) {
      try {
        stage.database.commit();
      } catch (FaultException e) {
        commit.finish(Session.Outcome.ROLLED_BACK);
        throw e;
      }
      commit.finish(Session.Outcome.COMMITTED);
    }

    @Override
    public void inTransaction(Runnable body) {
      Session session = begin();
      try {
        body.run();
        session.rolledBack();
      } finally {
        session.close();
      }
    }

    private Session begin() {
      Session session = hook.openSession();
      session.inTransaction(true);
      session.beforeStatement();
      return session;
    }
  }
}
