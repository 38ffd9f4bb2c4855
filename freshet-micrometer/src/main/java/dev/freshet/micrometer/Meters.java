package dev.freshet.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Registers meters that read one kind of statistics.
 *
 * @param owner what the meters are about, which Micrometer wants to be told
 */
record Meters<S>(MeterRegistry registry, Tags tags, Object owner, Supplier<S> stats) {
  Meters<S> with(String tag, String value) {
    return new Meters<>(registry, tags.and(tag, value), owner, stats);
  }

  void counter(String name, String description, ToDoubleFunction<S> figure) {
    FunctionCounter.builder(name, owner, unused -> figure.applyAsDouble(stats.get()))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  void gauge(String name, String description, ToDoubleFunction<S> figure) {
    Gauge.builder(name, owner, unused -> figure.applyAsDouble(stats.get()))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  void time(String name, String description, Function<S, Duration> time) {
    TimeGauge.builder(name, owner, TimeUnit.NANOSECONDS, unused -> nanos(time))
        .description(description)
        .tags(tags)
        .register(registry);
  }

  void timer(String name, String description, ToLongFunction<S> count, Function<S, Duration> time) {
    FunctionTimer.builder(
            name,
            owner,
            unused -> count.applyAsLong(stats.get()),
            unused -> nanos(time),
            TimeUnit.NANOSECONDS)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private double nanos(Function<S, Duration> time) {
    return (double) time.apply(stats.get()).toNanos();
  }
}
