package dev.freshet.cli.ops;

import dev.freshet.cli.common.Output;
import dev.freshet.cli.common.RedisOptions;
import dev.freshet.spi.Store;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A subcommand that works on one namespace of a Redis. */
abstract class StoreCommand implements Callable<Integer> {
  @Mixin final RedisOptions redis = new RedisOptions();
  @Mixin final Output output = new Output();

  @Override
  public final Integer call() throws InterruptedException {
    try (Store store = redis.store()) {
      return run(store);
    }
  }

  /** Returns the exit code. */
  abstract int run(Store store) throws InterruptedException;
}
