package dev.freshet.cli.ops;

import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Steps on a key of the command's own, which no cache can have. */
final class Scratch {
  static final Key KEY = new Key(Keys.SIDE + "command");
  static final List<Key> KEYS = List.of(KEY);

  private static final Duration LIFE = Duration.ofSeconds(10);

  private Scratch() {}

  static long token() {
    return ThreadLocalRandom.current().nextLong() | 1;
  }

  /** The end of the log, found without creating one, by a record that drops nothing. */
  static Log.Tail logTail(Store store) {
    return store.append(List.of(KEY.closing()));
  }

  /** Takes a node's steps of a read and of a write, and leaves no key behind. */
  static Log.Tail rehearse(Store store) {
    long token = token();
    store.lease(List.of(new Store.Claim(KEY, Store.NO_TOKEN)), token, LIFE);
    store.fill(List.of(new Store.Fill(KEY, token, token(), new byte[0], LIFE)));
    store.fetch(KEYS);
    store.open(KEYS, token, LIFE);
    Log.Tail log = store.close(KEYS, token).log();
    return log.identity() == Log.NONE ? log : store.sync(log, token(), log.window()).tail();
  }
}
