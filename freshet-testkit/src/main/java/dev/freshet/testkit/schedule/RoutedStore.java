package dev.freshet.testkit.schedule;

import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.testkit.schedule.Route.Step;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** A shared store that sends every step down a {@link Route}. Open and Close are one step each. */
public class RoutedStore implements Store {
  private final Route route;

  /** Does no I/O. */
  public RoutedStore(Route route) {
    this.route = route;
  }

  @Override
  public List<Entry> fetch(List<Key> keys) {
    return route.send(new Step<>("fetch", keys, store -> store.fetch(keys)));
  }

  @Override
  public List<Entry> lease(List<Claim> claims, long token, Duration ttl) {
    List<Key> keys = claims.stream().map(Claim::key).toList();
    return route.send(new Step<>("lease", keys, store -> store.lease(claims, token, ttl)));
  }

  @Override
  public void fill(List<Fill> fills) {
    send("fill", fills.stream().map(Fill::key).toList(), store -> store.fill(fills));
  }

  @Override
  public void release(List<Key> keys, long token) {
    send("release", keys, store -> store.release(keys, token));
  }

  @Override
  public void extend(List<Key> keys, long token, Duration ttl) {
    send("extend", keys, store -> store.extend(keys, token, ttl));
  }

  @Override
  public List<Entry> stamp(List<Key> tags, long token, Duration ttl) {
    return route.send(new Step<>("stamp", tags, store -> store.stamp(tags, token, ttl)));
  }

  @Override
  public void mark(List<Key> keys, long writer, Duration ttl) {
    send("mark", keys, store -> store.mark(keys, writer, ttl));
  }

  @Override
  public boolean unmark(List<Key> keys, long writer) {
    return route.send(new Step<>("unmark", keys, store -> store.unmark(keys, writer)));
  }

  @Override
  public Log.Tail append(List<Key> keys) {
    return route.send(new Step<>("append", keys, store -> store.append(keys)));
  }

  @Override
  public Log.Page sync(Log.Tail from, long token, Duration windowIfNew) {
    return route.send(new Step<>("sync", List.of(), store -> store.sync(from, token, windowIfNew)));
  }

  @Override
  public Log.Tail open(List<Key> keys, long writer, Duration ttl) {
    return route.send(new Step<>("open", keys, store -> store.open(keys, writer, ttl)));
  }

  @Override
  public Closed close(List<Key> keys, long writer) {
    return route.send(new Step<>("close", keys, store -> store.close(keys, writer)));
  }

  @Override
  public void close() {}

  private void send(String name, List<Key> keys, Consumer<Store> action) {
    route.send(
        new Step<>(
            name,
            keys,
            store -> {
              action.accept(store);
              return keys;
            }));
  }
}
