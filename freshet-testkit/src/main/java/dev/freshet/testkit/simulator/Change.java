package dev.freshet.testkit.simulator;

import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Task;
import dev.freshet.testkit.simulator.History.Moment;
import dev.freshet.testkit.simulator.History.Version;
import java.util.ArrayList;
import java.util.List;

/** One write, as far as it got. A moment that has not come is {@link Moment#NEVER}. */
final class Change {
  final Member writer;
  final Task task;
  final Moment began;
  final List<Version> versions = new ArrayList<>();

  /** What the writer invalidates. */
  final List<Key> keys;

  Moment commitSent = Moment.NEVER;
  Moment committed = Moment.NEVER;

  /** When the writer's call returned or threw. */
  Moment ended = Moment.NEVER;

  boolean returned;

  /** It bypasses Freshet, and so is left to the {@link ModelFollower}. */
  boolean raw;

  /** It commits through a {@link Session} that knows of it beforehand. */
  boolean watched;

  /** Its keys are known only after the commit, and the whole cache stands in for them. */
  boolean lateKeys;

  /** The commit landed after the writer was told that its outcome is unknown. */
  boolean late;

  /** The node reported that it could not tell the store. */
  boolean degraded;

  /** The database refused its outbox rows. */
  boolean rowsRefused;

  Change(Member writer, Task task, Moment began, List<Key> keys) {
    this.writer = writer;
    this.task = task;
    this.began = began;
    this.keys = keys;
  }
}
