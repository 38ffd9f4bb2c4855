package dev.freshet.internal.read;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one cache is read. A duration of zero turns its feature off. */
public record Settings<K, V>(
    String name,
    boolean caches,
    Duration ttl,
    Duration longestTtl,
    Duration absentTtl,
    double jitter,
    long nearSize,
    long nearBytes,
    int maxValueBytes,
    Duration maxStaleness,
    Duration maxLoadTime,
    Duration loadTimeout,
    Duration staleIfError,
    boolean refreshAhead,
    boolean audited,
    @Nullable BiFunction<? super K, ? super V, Duration> entryTtl,
    @Nullable Function<? super K, ? extends Collection<String>> keyTags,
    @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> valueTags,
    @Nullable ToLongFunction<? super V> version) {

  /** Nothing is kept, or waited for, longer than this. */
  public static final Duration LONGEST = Duration.ofDays(365);

  private static final Duration SHORTEST = Duration.ofMillis(1);

  /** Whether they are the same, taking two functions from the same line of code to be. */
  public boolean isLike(Settings<?, ?> other) {
    return comparableParts().equals(other.comparableParts());
  }

  private List<Object> comparableParts() {
    List<?> functions =
        Stream.of(entryTtl, keyTags, valueTags, version)
            .map(function -> function == null ? Void.class : function.getClass())
            .toList();
    return List.of(
        List.of(caches, ttl, longestTtl, absentTtl, jitter, nearSize, nearBytes, maxValueBytes),
        List.of(maxStaleness, maxLoadTime, loadTimeout, staleIfError, refreshAhead, audited),
        functions);
  }

  /** Returns the duration if the stores can count it and it has an end. */
  public static Duration requireDuration(@Nullable Duration duration, String what) {
    if (duration == null || duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          what + " is " + duration + ". Give a duration from 1 millisecond to 365 days.");
    }
    return duration;
  }
}
