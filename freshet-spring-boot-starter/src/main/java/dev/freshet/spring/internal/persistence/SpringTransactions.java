package dev.freshet.spring.internal.persistence;

import dev.freshet.Integration;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.transaction.Standby;
import dev.freshet.internal.write.Targets;
import dev.freshet.spi.Session;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Ties writes to Spring's transactions. A wrapped DataSource does most of that by itself; a {@link
 * Standby} covers a transaction that takes its connection late, or is on something else.
 */
public final class SpringTransactions {
  private final Integration hooks;
  private volatile boolean watchesDatabase;

  public SpringTransactions(Integration hooks) {
    this.hooks = hooks;
  }

  public static boolean isActive() {
    return TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.isActualTransactionActive();
  }

  public void noteWrappedDataSource() {
    watchesDatabase = true;
  }

  public boolean watchesDatabase() {
    return watchesDatabase;
  }

  /** Runs an action that changes the targets' rows, and may or may not commit them. */
  public <T extends @Nullable Object> T write(Targets targets, Supplier<T> action) {
    if (targets.isEmpty()) {
      return action.get();
    }
    standBy();
    if (!watchesDatabase) {
      return hooks.write(targets, action);
    }
    // A commit in doubt is seen at its connection. Any other failure, such as a refused request,
    // must not leave a whole cache marked as if a commit might still land.
    Supplier<T> outcome = hooks.write(targets, () -> outcomeOf(action));
    return outcome.get();
  }

  private static <T extends @Nullable Object> Supplier<T> outcomeOf(Supplier<T> action) {
    try {
      T result = action.get();
      return () -> result;
    } catch (Exception e) {
      return () -> {
        throw Failures.rethrow(e);
      };
    }
  }

  /** For rows that are changed already: at the commit if there is one to come, or else now. */
  public void invalidate(Targets targets) {
    if (targets.isEmpty()) {
      return;
    }
    standBy();
    if (isActive()) {
      hooks.invalidate(targets);
    } else {
      // Opened and closed, since only such a write can be told from others' by a witness.
      hooks.write(targets, () -> true);
    }
  }

  /** Like {@link #invalidate} in the thread's transaction, except that a rollback forgets them. */
  public void invalidateIfCommitted(Targets targets) {
    standBy();
    if (!targets.isEmpty()
        && TransactionSynchronizationManager.getResource(this) instanceof Callbacks callbacks) {
      callbacks.ifCommitted = Targets.union(List.of(callbacks.ifCommitted, targets));
    }
  }

  /** Whether the thread's transaction is one that has been given to {@link #standBy}. */
  public boolean isStandingBy() {
    return TransactionSynchronizationManager.hasResource(this);
  }

  /** Follows the thread's transaction, if it is in one, to its end. */
  public void standBy() {
    if (isActive() && !isStandingBy()) {
      var callbacks = new Callbacks(hooks.standby());
      TransactionSynchronizationManager.registerSynchronization(callbacks);
      callbacks.resume();
    }
  }

  private final class Callbacks implements TransactionSynchronization {
    private final Standby standby;
    private Targets ifCommitted = Targets.NONE;
    private boolean committing;

    Callbacks(Standby standby) {
      this.standby = standby;
    }

    @Override
    public int getOrder() {
      return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
      standby.suspended(true);
      TransactionSynchronizationManager.unbindResourceIfPossible(SpringTransactions.this);
    }

    @Override
    public void resume() {
      standby.suspended(false);
      TransactionSynchronizationManager.bindResource(SpringTransactions.this, this);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      committing = true;
      if (!ifCommitted.isEmpty()) {
        hooks.invalidate(ifCommitted);
      }
      standby.beforeCommit();
    }

    @Override
    public void beforeCompletion() {
      standby.beforeCompletion();
    }

    @Override
    public void afterCompletion(int status) {
      suspend();
      // Spring also reports a rollback when the commit landed and the driver then threw.
      Session.Outcome failed = committing ? Session.Outcome.UNKNOWN : Session.Outcome.ROLLED_BACK;
      standby.finish(status == STATUS_COMMITTED ? Session.Outcome.COMMITTED : failed);
    }
  }
}
