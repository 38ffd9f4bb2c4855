package dev.freshet.testkit.simulator;

import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Read;
import dev.freshet.testkit.simulator.History.Version;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges every read of a run against the commits that it had to see. */
final class Checker {
  private final World world;
  private boolean needsExpiry;

  Checker(World world) {
    this.world = world;
  }

  /** Whether a read that was checked returned an old value that only the TTL will remove. */
  boolean needsExpiry() {
    return needsExpiry;
  }

  /** Checks the reads since the last call, and returns the first violation. */
  Optional<Violation> check() {
    for (Read read : world.history.reads) {
      for (Fact fact : read.facts()) {
        String problem = problemWith(read, fact);
        if (problem != null) {
          String what = "A read on %s returned %s, %s.".formatted(read.reader(), fact, problem);
          return Optional.of(new Violation(what, world.timeline.upTo(read.timelineLength())));
        }
      }
    }
    world.history.reads.clear();
    return Optional.empty();
  }

  private @Nullable String problemWith(Read read, Fact fact) {
    Version seen = fact.version();
    Change own = read.own();
    if (own != null && own.versions.stream().anyMatch(version -> version.row == seen.row)) {
      world.tally.count(Sight.OWN_WRITE_READ);
      return seen.change == own ? null : "and not its transaction's own write";
    }
    if (!seen.committed().isBefore(read.end())) {
      return "which was not committed";
    }
    List<Version> versions = world.database.versionsOf(seen.row);
    for (Version newer : versions.subList(seen.number, versions.size())) {
      Change missed = Objects.requireNonNull(newer.change);
      long start = read.start().time() - staleness(missed, read);
      if (isDue(missed, read, start)
          && !isExcused(new Limits(world, missed, read, fact, start).find(), read)) {
        return "which is stale: it had to see " + newer;
      }
    }
    return null;
  }

  /** Only other nodes may lag behind a write, and only if the cache declares it. */
  private long staleness(Change missed, Read read) {
    boolean allowed = world.scenario.has(Feature.MAX_STALENESS) && read.reader() != missed.writer;
    return allowed ? Member.STALENESS.toNanos() * 101 / 100 : 0;
  }

  /** A commit has to be seen once its call has ended, or one window after its writer died. */
  private static boolean isDue(Change change, Read read, long start) {
    boolean ended = change.ended.isBefore(read.start()) && change.ended.time() <= start;
    return change.committed.isBefore(read.start())
        && (ended || (!change.raw && change.writer.died.time() + Limits.LONGEST_WINDOW <= start));
  }

  private boolean isExcused(@Nullable Limit limit, Read read) {
    if (limit == null) {
      return false;
    }
    world.tally.count(limit);
    needsExpiry |= limit.lastsUntilTtl && read.phase() == History.Phase.SETTLED;
    return read.phase() == History.Phase.RUNNING
        || (read.phase() == History.Phase.SETTLED && limit.lastsUntilTtl);
  }
}
