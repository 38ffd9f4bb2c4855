package dev.freshet.internal.journal;

import static dev.freshet.spi.WriteQueue.State.DEAD;
import static dev.freshet.spi.WriteQueue.State.HELD;
import static dev.freshet.spi.WriteQueue.State.RETRYING;
import static dev.freshet.spi.WriteQueue.State.WAITING;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.WriteQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The queue's steps on a {@link Ledger}. The Redis store's scripts do the same. */
final class LocalQueue implements WriteQueue {
  private static final long LONGEST_WAIT = micros(Duration.ofMinutes(1));

  private final LocalQueues owner;
  private final Ledger ledger;
  private final LongSupplier nanoClock;
  private final long origin;

  /** The queue's clock stands still while no process has the journal. */
  private final long resumedAt;

  private final Map<Long, Long> attendedUntil = new HashMap<>();
  private long turnUntil;
  private long abandonedAt;

  LocalQueue(LocalQueues owner, Ledger ledger, LongSupplier nanoClock) {
    this.owner = owner;
    this.ledger = ledger;
    this.nanoClock = nanoClock;
    this.origin = nanoClock.getAsLong();
    this.resumedAt = ledger.version + 1;
  }

  @Override
  public void register() {
    step(ledger::saveHead);
  }

  @Override
  public List<String> risks() {
    return owner.risks();
  }

  @Override
  public boolean invalidates() {
    return false;
  }

  @Override
  public Receipt enqueue(List<Change> changes, long capacity, long deadline, boolean invalidate) {
    return owner.step(
        () -> {
          long now = now();
          Admission admission = now > deadline ? Admission.LATE : admit(changes, capacity);
          return new Receipt(admission, now, ledger.count(WAITING), null);
        });
  }

  private Admission admit(List<Change> changes, long capacity) {
    List<Stored> items = new ArrayList<>();
    long size = ledger.size();
    for (Change change : changes) {
      Stored item = ledger.get(change.entry().text());
      if (item == null && ++size > capacity) {
        return Admission.FULL;
      }
      item = item == null ? new Stored(change.entry().text()) : item;
      item.payload = change.payload();
      item.amount += change.delta();
      item.rejections = change.delta() == 0 ? 0 : item.rejections;
      if (Math.abs(item.amount) > MAX_AMOUNT) {
        return Admission.FULL;
      }
      items.add(item);
    }
    long version = nextVersion();
    for (int i = 0; i < items.size(); i++) {
      Stored item = items.get(i);
      boolean revived = item.state == DEAD && changes.get(i).delta() == 0;
      if (item.version == 0 || item.state == HELD || revived) {
        item.moveTo(WAITING, version);
      }
      item.version = version;
      ledger.save(item);
    }
    return Admission.QUEUED;
  }

  @Override
  public Found find(List<Key> entries) {
    return owner.step(
        () -> {
          Map<Key, Item> items = new HashMap<>();
          for (Key entry : entries) {
            Stored item = ledger.get(entry.text());
            if (item != null) {
              items.put(entry, item.toItem());
            }
          }
          return new Found(ledger.lastBatch, items);
        });
  }

  @Override
  public Status status() {
    return owner.step(
        () -> {
          long now = now();
          long nextDue = Math.min(ledger.firstRank(RETRYING), ledger.firstRank(HELD));
          return new Status(
              Math.max(now, ledger.version),
              ledger.count(WAITING),
              ledger.count(RETRYING),
              ledger.count(HELD),
              ledger.count(DEAD),
              ledger.firstRank(WAITING),
              ledger.hasBatch() || nextDue <= now,
              turnUntil > now);
        });
  }

  @Override
  public Set<Long> attend(long format, long turn, Duration life) {
    return attend(format, turn, life, life);
  }

  @Override
  public Set<Long> attend(long format, long turn, Duration life, Duration stay) {
    return owner.step(
        () -> {
          long now = now();
          if (turn == ledger.turn && turnUntil != 0) {
            turnUntil = now + micros(life);
          }
          attendedUntil.put(format, now + micros(stay));
          attendedUntil.values().removeIf(until -> until <= now);
          return Set.copyOf(attendedUntil.keySet());
        });
  }

  @Override
  public Batch take(Turn turn) {
    return owner.step(
        () -> {
          long now = now();
          if (turnUntil > now) {
            return new Batch(ledger.lastBatch, List.of());
          }
          boolean fresh = !turn.resume() || !ledger.hasBatch();
          if (fresh) {
            dissolve(now, Math.max(ledger.hold, micros(turn.hold())), turn.lineFirst());
            choose(turn, now);
          }
          if (ledger.hasBatch()) {
            ledger.turn = turn.id();
            ledger.hold = micros(turn.hold());
            ledger.saveHead();
            turnUntil = now + micros(turn.life());
          }
          return new Batch(
              ledger.lastBatch, ledger.batch().stream().map(Stored::toItem).toList(), fresh);
        });
  }

  private void dissolve(long now, long hold, boolean lineFirst) {
    List<Stored> items = ledger.batch();
    for (Stored item : items) {
      if (items.size() == 1 && item.state == RETRYING) {
        item.moveTo(RETRYING, retryAt(now));
      } else if (items.size() == 1 && lineFirst) {
        item.moveTo(RETRYING, now);
      }
      if (hold > 0) {
        item.holder = item.heldUntil == 0 ? ledger.turn : Stored.SEVERAL;
        item.heldUntil = now + hold;
      }
      item.leaveBatch();
      ledger.save(item);
    }
  }

  /** When the lost turn's item may be tried again. The line goes first in any case. */
  private long retryAt(long now) {
    long ended = turnUntil > 0 ? turnUntil : abandonedAt;
    return Math.max(ended + Math.min(ended - ledger.takenAt, LONGEST_WAIT), now + 1);
  }

  private void choose(Turn turn, long now) {
    for (Stored item : ledger.nextBatch(HELD, ledger.firstRank(HELD) <= now ? turn.limit() : 0)) {
      if (item.rank <= now) {
        item.moveTo(WAITING, item.rank);
        ledger.save(item);
      }
    }
    boolean lineGoes = turn.lineFirst() && ledger.count(WAITING) > 0;
    List<Stored> items =
        !lineGoes && ledger.firstRank(RETRYING) <= now
            ? ledger.nextBatch(RETRYING, 1)
            : ledger.nextBatch(WAITING, turn.limit());
    for (Stored item : items) {
      item.versionTaken = item.version;
      item.amountTaken = item.amount;
      // Only a write that begins after the hold has ended is sure to be the last.
      item.heldUntil = item.heldUntil <= now ? 0 : item.heldUntil;
      ledger.save(item);
    }
    if (!items.isEmpty()) {
      ledger.lastBatch = Math.max(ledger.lastBatch, turn.floor()) + 2;
      ledger.takenAt = nextVersion();
    }
  }

  @Override
  public Log.@Nullable Tail settle(long turn, List<Verdict> verdicts, boolean invalidate) {
    step(
        () -> {
          boolean latest = turn == ledger.turn;
          for (Verdict verdict : verdicts) {
            Stored item = ledger.get(verdict.entry().text());
            if (item != null && latest && item.versionTaken != 0) {
              decide(item, verdict);
            } else if (item != null && item.heldUntil != 0 && item.holder == turn) {
              endHold(item);
            }
          }
          turnUntil = latest ? 0 : turnUntil;
        });
    return null;
  }

  private void decide(Stored item, Verdict verdict) {
    boolean changed = item.version != item.versionTaken;
    boolean replaced = changed && item.amount == item.amountTaken;
    long due = now() + micros(verdict.delay());
    if (verdict.fate() == Fate.WRITTEN) {
      item.amount -= item.amountTaken;
      item.rejections = 0;
      if (changed) {
        item.moveTo(WAITING, ledger.takenAt);
      } else if (item.heldUntil != 0) {
        item.moveTo(HELD, Math.min(due, item.heldUntil));
      } else {
        ledger.remove(item.entry);
        return;
      }
    } else if (verdict.fate() == Fate.DEAD && !replaced) {
      item.moveTo(DEAD, now());
      item.reason = verdict.reason();
    } else if (verdict.fate() != Fate.RETURNED) {
      item.rejections += verdict.fate() == Fate.REJECTED && !replaced ? 1 : 0;
      item.moveTo(RETRYING, due);
    }
    item.leaveBatch();
    ledger.save(item);
  }

  /** The new version keeps a write that began before the old flusher's from being the last. */
  private void endHold(Stored item) {
    item.heldUntil = 0;
    item.version = nextVersion();
    if (item.state == HELD) {
      item.moveTo(WAITING, item.version);
    }
    ledger.save(item);
  }

  @Override
  public void abandon(long turn) {
    step(
        () -> {
          if (turn == ledger.turn) {
            turnUntil = 0;
            abandonedAt = now();
          }
        });
  }

  @Override
  public List<Item> list(State state, int offset, int limit) {
    return owner.step(
        () -> ledger.first(state, offset, limit).stream().map(Stored::toItem).toList());
  }

  @Override
  public int replay(List<Key> entries) {
    return owner.step(
        () -> {
          int replayed = 0;
          for (Key entry : entries) {
            Stored item = ledger.get(entry.text());
            if (item != null && item.state == DEAD) {
              item.rejections = 0;
              item.moveTo(WAITING, nextVersion());
              ledger.save(item);
              replayed++;
            }
          }
          return replayed;
        });
  }

  @Override
  public boolean discard(Key entry) {
    return owner.step(
        () -> {
          Stored item = ledger.get(entry.text());
          boolean dead = item != null && item.state == DEAD;
          if (dead) {
            ledger.remove(entry.text());
          }
          return dead;
        });
  }

  private void step(Runnable step) {
    owner.step(
        () -> {
          step.run();
          return this;
        });
  }

  private long nextVersion() {
    ledger.version = Math.max(ledger.version + 1, now());
    ledger.saveHead();
    return ledger.version;
  }

  private long now() {
    return resumedAt + NANOSECONDS.toMicros(nanoClock.getAsLong() - origin);
  }

  private static long micros(Duration time) {
    return MICROSECONDS.convert(time);
  }
}
