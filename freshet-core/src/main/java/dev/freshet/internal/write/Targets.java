package dev.freshet.internal.write;

import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The keys of one write, each once, with their caches' rules. Immutable. */
public final class Targets {
  public static final Targets NONE = new Targets(Map.of(), List.of());

  private final Map<Key, WriteRule> rules;
  private final List<Key> keys;
  private final List<Runnable> sequels;

  private Targets(Map<Key, WriteRule> rules, List<Runnable> sequels) {
    this.sequels = sequels;
    this.rules = rules;
    this.keys = List.copyOf(rules.keySet());
  }

  public static Targets of(Collection<Key> keys, WriteRule rule) {
    var rules = new LinkedHashMap<Key, WriteRule>();
    keys.forEach(key -> rules.put(key, rule));
    return new Targets(rules, List.of());
  }

  public static Targets union(List<Targets> parts) {
    var rules = new LinkedHashMap<Key, WriteRule>();
    parts.forEach(part -> rules.putAll(part.rules));
    return new Targets(
        rules, parts.stream().flatMap(part -> part.sequels.stream()).distinct().toList());
  }

  /** The same keys, with work to do between each Close and its wait. It must not throw. */
  public Targets then(Runnable sequel) {
    return new Targets(rules, List.of(sequel));
  }

  /** Those of these keys that the other does not have. */
  public Targets without(Targets other) {
    var rest = new LinkedHashMap<>(rules);
    rest.keySet().removeAll(other.rules.keySet());
    return new Targets(rest, sequels);
  }

  void runSequels() {
    sequels.forEach(Runnable::run);
  }

  public boolean isEmpty() {
    return keys.isEmpty();
  }

  List<Key> keys() {
    return keys;
  }

  boolean anyWaits() {
    return rules.values().stream().anyMatch(WriteRule::waits);
  }

  /** Groups the keys by one of their rule's durations, leaving out those where it is zero. */
  Map<Duration, List<Key>> by(Function<WriteRule, Duration> setting) {
    var groups = new LinkedHashMap<Duration, List<Key>>();
    rules.forEach(
        (key, rule) -> {
          if (!setting.apply(rule).isZero()) {
            groups.computeIfAbsent(setting.apply(rule), unused -> new ArrayList<>()).add(key);
          }
        });
    return groups;
  }
}
