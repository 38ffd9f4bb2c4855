package dev.freshet.testkit.races;

import static java.util.Objects.requireNonNull;

import dev.freshet.testkit.schedule.Host;
import java.util.function.Supplier;

/** A hand-written policy on the model cache. */
final class PolicySubject implements Subject {
  private final Stage stage;
  private final Supplier<? extends Policy> policies;
  private final ModelCache cache;

  PolicySubject(Stage stage, Supplier<? extends Policy> policies) {
    this.stage = stage;
    this.policies = policies;
    this.cache = new ModelCache(stage);
  }

  @Override
  public Node start(Host host) {
    Policy policy = policies.get();
    var node = new ModelNode(stage, host, cache);
    return new Node() {
      @Override
      public int read(String key) {
        return requireNonNull(
                policy.read(node, key), "The policy read null; the row always exists.")
            .value();
      }

      @Override
      public void write(int value) {
        policy.write(node, ROW_KEY, value);
      }
    };
  }

  @Override
  public long longestTtl() {
    return cache.longestTtl();
  }

  @Override
  public String describeCache() {
    return cache.describe();
  }
}
