package dev.freshet.testkit.simulator;

import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.schedule.RoutedStore;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store that a node is given. When it is sharded, it does the least that the contract allows:
 * each key of a step goes by itself, in either order, and so does each half of Open and Close.
 */
final class NodeStore implements Store {
  private final World world;
  private final Member node;
  private final Wire wire;
  private final Store server;
  private final boolean sharded;
  private Log.@Nullable Passenger passenger;

  NodeStore(World world, Member node, Wire wire) {
    this.world = world;
    this.node = node;
    this.wire = wire;
    this.server = new RoutedStore(new WithGlances());
    this.sharded = world.scenario.has(Feature.SHARDED);
  }

  @Override
  public List<Entry> fetch(List<Key> keys) {
    return gather(keys, server::fetch);
  }

  @Override
  public List<Entry> lease(List<Claim> claims, long token, Duration ttl) {
    return gather(claims, part -> server.lease(part, token, ttl));
  }

  @Override
  public void fill(List<Fill> fills) {
    scatter(fills, server::fill);
  }

  @Override
  public void release(List<Key> keys, long token) {
    scatter(keys, part -> server.release(part, token));
  }

  @Override
  public void extend(List<Key> keys, long token, Duration ttl) {
    scatter(withCopies(keys), part -> server.extend(part, token, ttl));
  }

  @Override
  public List<Entry> stamp(List<Key> tags, long token, Duration ttl) {
    return gather(tags, part -> server.stamp(part, token, ttl));
  }

  @Override
  public void mark(List<Key> keys, long writer, Duration ttl) {
    scatter(withCopies(keys), part -> server.mark(part, writer, ttl));
  }

  @Override
  public boolean unmark(List<Key> keys, long writer) {
    return gather(withCopies(keys), part -> List.of(server.unmark(part, writer))).contains(true);
  }

  @Override
  public Log.Tail append(List<Key> keys) {
    return server.append(keys);
  }

  @Override
  public Log.Page sync(Log.Tail from, long identityIfNew, Duration windowIfNew) {
    return server.sync(from, identityIfNew, windowIfNew);
  }

  @Override
  public void carry(Log.Passenger passenger) {
    this.passenger = passenger;
  }

  @Override
  public Log.Tail open(List<Key> keys, long writer, Duration ttl) {
    return noticed(
        true,
        keys,
        () -> sharded ? Store.super.open(keys, writer, ttl) : server.open(keys, writer, ttl));
  }

  @Override
  public Closed close(List<Key> keys, long writer) {
    Closed closed =
        noticed(
            false,
            keys,
            () -> sharded ? Store.super.close(keys, writer) : server.close(keys, writer));
    Change change = world.history.changeInProgress();
    if (closed.repaired() && change != null && change.commitSent.isBefore(Moment.NEVER)) {
      world.tally.count(Sight.REPAIR);
    }
    return closed;
  }

  @Override
  public void close() {}

  @Override
  public Key copyFor(Key wideTag, Key entry) {
    return sharded ? wideTag.placed(String.valueOf(Servers.slotOf(entry))) : wideTag;
  }

  @Override
  public long epochChanges() {
    return wire.epochChanges();
  }

  @Override
  public boolean isShared() {
    return !world.scenario.has(Feature.EMBEDDED);
  }

  private <T> T noticed(boolean opens, List<Key> keys, Supplier<T> step) {
    History history = world.history;
    Moment sent = history.now();
    T answer = step.get();
    history.notices.add(
        new Notice(node, world.scheduler.current(), opens, keys, sent, history.now()));
    return answer;
  }

  private List<Key> withCopies(List<Key> keys) {
    return !sharded
        ? keys
        : keys.stream()
            .flatMap(
                key -> key.isWide() ? Stream.of(key.placed("0"), key.placed("1")) : Stream.of(key))
            .toList();
  }

  private <T> void scatter(List<T> items, Consumer<List<T>> step) {
    gather(
        items,
        part -> {
          step.accept(part);
          return part;
        });
  }

  private <T, R> List<R> gather(List<T> items, Function<List<T>, List<R>> step) {
    if (items.isEmpty() || (items.size() > 1 && Set.copyOf(items).size() < items.size())) {
      throw new AssertionError("A step's list is empty, or holds a key twice: " + items);
    }
    if (!sharded || items.size() == 1) {
      return step.apply(items);
    }
    boolean backwards = world.hazards.isArmed() && world.choices.pick(2) == 1;
    List<R> answers = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      T item = items.get(backwards ? items.size() - 1 - i : i);
      answers.addAll(backwards ? 0 : i, step.apply(List.of(item)));
    }
    return answers;
  }

  /** Sends each step behind a sync that changes nothing, whenever the node asks for one. */
  private final class WithGlances implements Route {
    @Override
    public <T> T send(Step<T> step) {
      Log.Passenger waiting = sharded ? null : passenger;
      Log.Tail from = waiting == null ? null : waiting.board();
      if (waiting == null || from == null) {
        return wire.send(step);
      }
      Log.Page page = null;
      try {
        Log.Page glanced = wire.send(new Step<>("glance", List.of(), store -> glance(store, from)));
        T answer = wire.send(step);
        page = glanced.complete() ? glanced : null;
        return answer;
      } finally {
        waiting.arrive(page);
      }
    }

    private Log.Page glance(Store store, Log.Tail from) {
      Log.Tail tail = store.append(List.of());
      boolean claimed = tail.soleReader() != Log.NONE && tail.soleReader() != from.soleReader();
      if (tail.identity() == Log.NONE || claimed) {
        return new Log.Page(tail, false, new long[0]);
      }
      world.tally.count(Sight.GLANCE);
      // With the log's own sole reader, this sync leaves the log as it is.
      return store.sync(from.readOnlyBy(tail.soleReader()), Log.NONE, Duration.ZERO);
    }
  }
}
