package dev.freshet.internal.behind;

import static java.util.Objects.requireNonNull;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.read.Failures;
import dev.freshet.spi.Key;
import dev.freshet.spi.WriteQueue.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Group commit: the changes of all threads that arrive during one step go together in the next. One
 * of them leads, so a lone thread pays for no hand-off.
 */
final class Combiner {
  /** Past this, a group takes no more tickets. */
  static final int GROUP_BYTES = 1 << 20;

  interface Sender {
    /**
     * Queues a group, and returns false if there is no room.
     *
     * @param sent lets the next group go, while this one waits for other nodes
     */
    boolean send(List<Change> group, Runnable sent);
  }

  private enum Signal {
    LEAD,
    QUEUED,
    FULL,
    FAILED
  }

  private static final class Ticket {
    final List<Change> changes;
    final CompletableFuture<Signal> signal = new CompletableFuture<>();
    @Nullable Throwable failure;

    Ticket(List<Change> changes) {
      this.changes = changes;
    }
  }

  private final Clock clock;
  private final int groupSize;
  private final Sender sender;

  /** One for each waiting thread. The first leads. */
  private final Queue<Ticket> tickets = new ArrayDeque<>();

  private @Nullable Ticket leader;

  Combiner(Clock clock, int groupSize, Sender sender) {
    this.clock = clock;
    this.groupSize = groupSize;
    this.sender = sender;
  }

  /** Queues the changes, and returns false if there is no room. */
  boolean submit(List<Change> changes) {
    var mine = new Ticket(changes);
    if (join(mine)) {
      return lead(mine);
    }
    // The leader's steps are bounded, and leaving early would leave the outcome open.
    clock.awaitThroughInterrupts(mine.signal, Clock.NEVER);
    return switch (mine.signal.join()) {
      case LEAD -> lead(mine);
      case QUEUED -> true;
      case FULL -> false;
      case FAILED -> throw Failures.rethrow(requireNonNull(mine.failure));
    };
  }

  private synchronized boolean join(Ticket ticket) {
    tickets.add(ticket);
    if (leader != null) {
      return false;
    }
    leader = ticket;
    return true;
  }

  private boolean lead(Ticket mine) {
    List<Ticket> group = takeGroup();
    Signal outcome = Signal.FAILED;
    try {
      outcome = sender.send(merge(group), () -> handOver(mine)) ? Signal.QUEUED : Signal.FULL;
      return outcome == Signal.QUEUED;
    } catch (RuntimeException | Error e) {
      group.forEach(ticket -> ticket.failure = e);
      throw e;
    } finally {
      handOver(mine);
      for (Ticket ticket : group) {
        ticket.signal.complete(outcome);
      }
    }
  }

  private synchronized List<Ticket> takeGroup() {
    List<Ticket> group = new ArrayList<>();
    int size = 0;
    long bytes = 0;
    while (!tickets.isEmpty()
        && size + tickets.element().changes.size() <= groupSize
        && bytes < GROUP_BYTES) {
      Ticket next = tickets.remove();
      group.add(next);
      size += next.changes.size();
      for (Change change : next.changes) {
        bytes += change.payload().length;
      }
    }
    return group;
  }

  @SuppressWarnings("ReferenceEquality") // Tickets have identity.
  private void handOver(Ticket mine) {
    Ticket next;
    synchronized (this) {
      if (leader != mine) {
        return;
      }
      next = tickets.peek();
      leader = next;
    }
    if (next != null) {
      next.signal.complete(Signal.LEAD);
    }
  }

  private static List<Change> merge(List<Ticket> group) {
    Map<Key, Change> byEntry = new LinkedHashMap<>();
    for (Ticket ticket : group) {
      for (Change change : ticket.changes) {
        byEntry.merge(
            change.entry(),
            change,
            (first, last) ->
                new Change(last.entry(), last.payload(), first.delta() + last.delta()));
      }
    }
    return List.copyOf(byEntry.values());
  }
}
