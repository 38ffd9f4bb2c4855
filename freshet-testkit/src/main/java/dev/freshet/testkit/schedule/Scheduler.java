package dev.freshet.testkit.schedule;

import dev.freshet.testkit.schedule.Choices.Deviation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of some tasks, of which exactly one executes at any moment. So they can share plain
 * fields, and the run follows from its {@link Choices}.
 *
 * <p>A task goes on until it waits, ends, or is preempted at a {@link #point}. Code takes no time:
 * the clock moves only when no task can run. Tasks must wait through this class alone, and hold no
 * lock while they do. Separate runs may go on side by side.
 */
public final class Scheduler {
  /** A wait with no time limit. */
  public static final long FOREVER = Long.MAX_VALUE;

  private static final double USUAL_ODDS = 0.1;
  private static final int MAX_STEPS = 1_000_000;
  private static final long LOCK_CHECK_PERIOD = Duration.ofSeconds(5).toNanos();

  /** Unwinds the tasks that are left when a run ends. */
  private static final class Ended extends Error {
    Ended() {
      super("The run has ended.", null, false, false);
    }
  }

  private final Choices choices;
  private final List<Task> tasks = new ArrayList<>();
  private final List<Task> ready = new ArrayList<>();
  private final Deque<Carrier> idle = new ArrayDeque<>();
  private final Task main;

  private volatile Task current;
  private volatile @Nullable Throwable failure;
  private volatile boolean ended;
  private volatile boolean deadlocked;
  private long[] pauses = {};
  private LongConsumer pauseListener = nanos -> {};
  private boolean preempting = true;
  private long now;
  private int steps;
  private int hosts;

  private Scheduler(Choices choices) {
    this.choices = choices;
    this.main = new Task(new Host(this, 0, "main"), "main", () -> {}, 0);
    this.current = main;
    main.thread = Thread.currentThread();
    tasks.add(main);
  }

  /**
   * Runs the main task on this thread, and returns its result. Tasks that are left then are unwound
   * by an {@link Error}, which they should not catch. What any task throws is thrown from here.
   *
   * @throws StuckException if the main task cannot end
   */
  public static <T extends @Nullable Object> T run(Choices choices, Function<Scheduler, T> main) {
    var scheduler = new Scheduler(choices);
    try {
      return main.apply(scheduler);
    } catch (Ended e) {
      if (scheduler.failure instanceof Error error) {
        throw error;
      }
      throw scheduler.failure instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException("A task failed.", scheduler.failure);
    } finally {
      scheduler.unwind();
    }
  }

  /** What decides this run. Ask it about faults, too. */
  public Choices choices() {
    return choices;
  }

  /** Virtual nanoseconds since the run began. Never a {@link #point}. */
  public long now() {
    return now;
  }

  /** The calling task. */
  public Task current() {
    return current;
  }

  /** Makes a process to start tasks in. */
  public Host newHost(String name) {
    return new Host(this, ++hosts, name);
  }

  /** Starts a task beside the main one, on a host that should not be paused or killed. */
  public Task start(String name, Runnable body) {
    return main.host.start(name, body);
  }

  /**
   * Lets a preemption also put the task to sleep for one of these times, so that it can be slower
   * than another task's wait. By default it only lets another task that is ready go first.
   */
  public void allowPauses(Duration... lengths) {
    pauses = Arrays.stream(lengths).mapToLong(Duration::toNanos).toArray();
  }

  /** Has each task tell the listener the length of such a pause, just before it. */
  public void onPause(LongConsumer listener) {
    pauseListener = listener;
  }

  /** Turns {@link #point}s off or on again, to keep setting up and checking out of a search. */
  public void preempting(boolean on) {
    preempting = on;
  }

  /** A place where the calling task may be preempted. */
  public void point() {
    point(USUAL_ODDS);
  }

  /** Like {@link #point()}, with the odds of a preemption where choices are random. */
  public void point(double odds) {
    step();
    if (!preempting || odds == 0 || (pauses.length == 0 && othersReady().isEmpty())) {
      return;
    }
    if (choices.deviates(Deviation.PREEMPTION, odds)) {
      Task me = current;
      List<Task> others = othersReady();
      int way = choices.pick(pauses.length + others.size());
      if (way < pauses.length) {
        pauseListener.accept(pauses[way]);
        sleep(pauses[way]);
      } else {
        switchTo(others.get(way - pauses.length), me);
      }
    }
  }

  /** Blocks the calling task for a time. */
  public void sleep(long nanos) {
    block(null, nanos);
  }

  /**
   * Blocks until the condition holds or the time is up, and returns whether it holds. The condition
   * is asked often and from any task, so it must only look.
   */
  public boolean await(BooleanSupplier condition, long nanos) {
    if (!condition.getAsBoolean()) {
      block(condition, nanos);
    }
    return condition.getAsBoolean();
  }

  /** Blocks until each of the tasks {@linkplain Task#isOver is over}. */
  public void join(Task... awaited) {
    List<Task> all = List.of(awaited);
    await(() -> all.stream().allMatch(Task::isOver), FOREVER);
  }

  long after(long nanos) {
    return nanos >= FOREVER - now ? FOREVER : now + Math.max(0, nanos);
  }

  Task add(Task task) {
    if (!ended) {
      tasks.add(task);
    }
    return task;
  }

  private void step() {
    if (!ended && ++steps > MAX_STEPS) {
      fail(new StuckException("The run took over " + MAX_STEPS + " steps, last in " + current));
    }
    if (ended) {
      throw new Ended();
    }
  }

  private void block(@Nullable BooleanSupplier condition, long nanos) {
    step();
    Task me = current;
    me.wakeAt = after(nanos);
    me.wakeIf = condition;
    switchTo(next(), me);
  }

  private List<Task> othersReady() {
    findReady();
    ready.remove(current);
    return ready;
  }

  /** Lists the tasks that can run now, and returns when the first of the rest can. */
  private long findReady() {
    ready.clear();
    long soonest = FOREVER;
    for (Task task : tasks) {
      long at = task.readyAt(now);
      if (at <= now) {
        ready.add(task);
      } else {
        soonest = Math.min(soonest, at);
      }
    }
    return soonest;
  }

  /** Chooses the task to run, moving the clock if it must. After a failure, the main task. */
  private Task next() {
    for (long soonest = findReady(); ready.isEmpty(); soonest = findReady()) {
      if (soonest == FOREVER) {
        fail(new StuckException("These tasks all wait for ever: " + tasks));
        return main;
      }
      now = soonest;
    }
    Task next = choices.pick(ready);
    next.wakeAt = now;
    next.wakeIf = null;
    return next;
  }

  private void switchTo(Task next, Task me) {
    if (next != me) {
      resume(next);
      awaitTurn(me);
    }
    if (ended) {
      throw new Ended();
    }
  }

  private void resume(Task task) {
    Thread thread = task.thread;
    if (thread != null) {
      current = task;
      LockSupport.unpark(thread);
    } else {
      Carrier carrier = idle.isEmpty() ? Carrier.borrow() : idle.pop();
      task.thread = carrier.thread;
      current = task;
      carrier.carry(() -> carry(task, carrier));
    }
  }

  /** Runs the task and, to save switching threads, each new one that is chosen after it. */
  private void carry(Task first, Carrier carrier) {
    Task task = first;
    do {
      task.thread = carrier.thread;
      current = task;
      task = runThenChoose(task);
    } while (task.thread == null);
    idle.push(carrier);
    resume(task);
  }

  private Task runThenChoose(Task task) {
    try {
      try {
        step();
        task.body.run();
      } finally {
        task.done = true;
        tasks.remove(task);
      }
      return ended ? main : next();
    } catch (Throwable e) {
      fail(e);
      return main;
    }
  }

  private void awaitTurn(Task me) {
    boolean interrupted = false;
    while (current != me && !deadlocked) {
      int before = steps;
      long since = System.nanoTime();
      LockSupport.parkNanos(this, LOCK_CHECK_PERIOD);
      interrupted |= Thread.interrupted();
      if (current != me && steps == before && System.nanoTime() - since >= LOCK_CHECK_PERIOD) {
        checkForLock();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void checkForLock() {
    Thread running = current.thread;
    if (running != null && running.getState() == Thread.State.BLOCKED) {
      var stuck = new StuckException(current + " needs a lock that a preempted task holds.");
      stuck.setStackTrace(running.getStackTrace());
      fail(stuck);
      deadlocked = true;
    }
  }

  private void fail(Throwable cause) {
    if (!ended) {
      failure = cause;
      ended = true;
    }
  }

  private void unwind() {
    ended = true;
    if (deadlocked) {
      return; // Its tasks are unwinding by themselves, all at once.
    }
    for (Task task : List.copyOf(tasks)) {
      if (task != main && task.thread != null) {
        resume(task);
        awaitTurn(main);
      }
    }
    idle.forEach(Carrier::giveBack);
  }
}
