package dev.freshet.testkit.races;

import dev.freshet.testkit.schedule.Choices.Deviation;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.Task;
import java.util.HashMap;
import java.util.Map;

/** Where one run happens: its tasks, and the stalls and faults that may come before each step. */
final class Stage {
  /** How a racing task may be disturbed. */
  enum Pace {
    /** It runs from start to end, unless it waits. */
    QUICK,
    /** It may be held up before any step. */
    SLOW,
    /**
     * The same but for its first step, a delay of which would be just another order of starting.
     */
    SLOW_ONCE_STARTED
  }

  final Scheduler scheduler;
  final Hazard hazard;
  final Timeline timeline;
  final ModelDatabase database;

  /** The length of a stall, of an outage, and of a replica's lag. */
  final long stall;

  /** The first writer's process, which is the one that crashes or is cut off. */
  final Host victim;

  private final Task checker;
  private final Map<Task, Pace> racing = new HashMap<>();

  private boolean faultsAllowed;
  private boolean faulted;
  private long cutUntil;

  Stage(Scheduler scheduler, Turns turns, Hazard hazard, long stall, Timeline timeline) {
    this.scheduler = scheduler;
    this.hazard = hazard;
    this.stall = stall;
    this.timeline = timeline;
    this.victim = scheduler.newHost("node A");
    this.checker = scheduler.current();
    this.database = new ModelDatabase(this);
    turns.tellApart(racing::containsKey, checker);
  }

  /** Starts a racing task. Its transaction, if it leaves one open, is rolled back. */
  Task start(Host host, long delay, String name, Pace pace, Runnable body) {
    Runnable tidily =
        () -> {
          try {
            body.run();
          } catch (FaultException e) {
            note("gives up");
          }
          database.rollback();
        };
    Task task = host.startAfter(delay, name, tidily);
    racing.put(task, pace);
    return task;
  }

  boolean isQuiet() {
    return racing.keySet().stream().allMatch(Task::isOver);
  }

  void allowFaults(boolean allowed) {
    faultsAllowed = allowed;
  }

  boolean hasFaulted() {
    return faulted;
  }

  /** Lets the calling task be held up, or die. */
  void beforeStep() {
    Task task = scheduler.current();
    Pace pace = racing.get(task);
    if (pace == Pace.SLOW_ONCE_STARTED) {
      racing.put(task, Pace.SLOW);
    } else if (pace == Pace.SLOW) {
      scheduler.point();
      if (task.host() == victim && strikes(Hazard.CRASH)) {
        database.disconnect(victim);
        note("process dies");
        victim.kill();
      }
    }
  }

  /** Like {@link #beforeStep}, and then the command may fail to reach the cache. */
  void beforeCommand(String command) {
    beforeStep();
    Task task = scheduler.current();
    if (task.host() != victim) {
      return;
    }
    if (racing.containsKey(task) && strikes(Hazard.FAILED_DELETE)) {
      cutUntil = scheduler.now() + stall;
    }
    if (scheduler.now() < cutUntil) {
      record(Step.Target.CACHE, command + ": fails");
      throw new FaultException("The cache cannot be reached.");
    }
  }

  /**
   * May evict an entry that the next command uses. Evicting it any earlier would look the same to
   * everybody, so those runs need no exploring.
   */
  void mayEvict(String key, Runnable eviction) {
    if (strikes(Hazard.EVICTION)) {
      eviction.run();
      timeline.add(scheduler.now(), "cache", Step.Target.NONE, "evicts " + key);
    }
  }

  void note(String event) {
    record(Step.Target.NONE, event);
  }

  void record(Step.Target target, String action) {
    Task task = scheduler.current();
    String actor = racing.containsKey(task) ? task.name() : task.host().name();
    timeline.add(scheduler.now(), task == checker ? "next reader" : actor, target, action);
  }

  private boolean strikes(Hazard fault) {
    boolean now =
        hazard == fault && faultsAllowed && scheduler.choices().deviates(Deviation.FAULT, 1);
    faulted |= now;
    return now;
  }
}
