package dev.freshet.internal.transaction;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.write.Invalidator;
import dev.freshet.internal.write.OutboxPort;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.spi.Database;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session;
import dev.freshet.spi.Session.Outcome;
import dev.freshet.spi.StoreException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an invalidation takes effect: now, or at the commit of the calling thread's
 * transactions. Where it cannot tell which write an invalidation is about, it does both.
 */
public final class Transactions {
  @SuppressWarnings("ThreadLocalUsage") // Each node has transactions of its own.
  private final ThreadLocal<Caller> callers = ThreadLocal.withInitial(Caller::new);

  private final Node node;
  private final Invalidator invalidator;
  private final String namespace;
  private volatile boolean expectsPuts;

  public Transactions(Node node, Invalidator invalidator, String namespace) {
    this.node = node;
    this.invalidator = invalidator;
    this.namespace = namespace;
  }

  public Caller caller() {
    return callers.get();
  }

  public void invalidate(Targets targets) {
    node.requireOpen();
    if (!targets.isEmpty() && !defer(caller(), targets)) {
      invalidator.write(targets).finish(Outcome.COMMITTED);
    }
  }

  /** Runs an action that changes the keys' rows, whether or not it commits them itself. */
  public <T extends @Nullable Object> T write(Targets targets, Supplier<T> action) {
    node.requireOpen();
    if (targets.isEmpty()) {
      return action.get();
    }
    Caller caller = caller();
    Write write = caller.began(invalidator.write(targets));
    boolean ownsCommit = caller.sessions.isEmpty();
    boolean opened = ownsCommit && write.open();
    boolean rides = !opened || invalidator.wantsRows(targets);
    var scope = new WriteScope(caller.scope, rides ? targets : Targets.NONE);
    caller.scope = scope;
    boolean returned = false;
    try {
      T result = action.get();
      returned = true;
      return result;
    } finally {
      caller.scope = scope.outer;
      scope.end();
      // A standby delivers them however its transaction ends, and with one wait for all.
      boolean carried = defer(caller, targets) && caller.hasStandby();
      if (opened || !(scope.sawWrite || carried)) {
        // An action that threw may have committed, or be about to, unless it was watched.
        boolean settled = (returned || scope.sawWrite) && !scope.sawUnknownOutcome;
        write.finish(settled ? Outcome.COMMITTED : Outcome.UNKNOWN);
      } else if (ownsCommit) {
        // Watched commits carried the keys, but the action's last change may have gone elsewhere.
        write.deliverOrOwe();
      }
    }
  }

  /**
   * Runs an action that may commit first, and only then learn its keys and invalidate them.
   *
   * @param wideTags cover those keys, and are invalidated if the action commits and gets no further
   */
  public <T extends @Nullable Object> T writeUnknown(List<Key> wideTags, Supplier<T> action) {
    if (wideTags.isEmpty()) {
      return action.get();
    }
    Caller caller = caller();
    var backstop = new Backstop(caller.backstop, node, wideTags);
    caller.backstop = backstop;
    boolean returned = false;
    try {
      T result = action.get();
      returned = true;
      return result;
    } finally {
      caller.backstop = backstop.outer;
      backstop.end(invalidator, returned);
    }
  }

  /** Says that {@link #admitsPut} is going to be asked, which makes each commit worth a sync. */
  public void expectPuts() {
    expectsPuts = true;
  }

  /** Whether a value of unknown age may be stored, as far as {@link LastCommit} can tell. */
  public boolean admitsPut(Key key, Key wideTag) {
    expectPuts();
    LastCommit commit = caller().lastCommit;
    return commit == null || commit.admitsPut(node, key, wideTag);
  }

  LastCommit commitFromNow() {
    try {
      if (expectsPuts && node.link().isTrusted(node.clock().now())) {
        node.log().syncNow(); // Or writes from long before the commit would count against a put.
      }
    } catch (StoreException e) {
      // The link has reported it.
    }
    return new LastCommit(viewFromNow());
  }

  /** Returns whether the thread's transactions alone can be relied on to carry the keys. */
  private static boolean defer(Caller caller, Targets targets) {
    int taken = 0;
    boolean enough = true;
    for (WatchedSession session : caller.sessions) {
      enough &= session.defer(targets);
      taken++;
    }
    return taken > 0 && enough;
  }

  /** Runs reads whose loaders may see the database as it was when the view began. */
  public <T extends @Nullable Object> T within(View view, Supplier<T> reads) {
    Caller caller = caller();
    View outer = caller.view;
    caller.view = outer != null && outer.since() < view.since() ? outer : view;
    try {
      return reads.get();
    } finally {
      caller.view = outer;
    }
  }

  /** Starts standing by for a transaction that the calling thread is in. */
  public Standby standby() {
    return new Standby(new WatchedSession(this, new WatchedDatabase()), caller(), invalidator);
  }

  public View viewFromNow() {
    return new View(node.log().position(), node.clock().now());
  }

  /** A hook for one DataSource, with an outbox of its own. */
  public Database database() {
    return new WatchedDatabase();
  }

  /** What the sessions of one DataSource share. */
  final class WatchedDatabase implements Database {
    private volatile @Nullable OutboxPort outbox;
    private volatile @Nullable Outbox table;

    @Override
    public Session openSession() {
      return new WatchedSession(Transactions.this, this);
    }

    @Override
    public String namespace() {
      return namespace;
    }

    @Override
    public boolean isShared() {
      return node.store().isShared();
    }

    @Override
    public void useOutbox(Outbox outbox, boolean everyWrite) {
      node.requireOpen();
      this.outbox = invalidator.useOutbox(outbox, everyWrite);
      this.table = outbox;
    }

    @Nullable Outbox outbox() {
      return table;
    }

    Write write(Targets targets) {
      return invalidator.write(targets, outbox);
    }

    Write write(Targets targets, @Nullable Outbox connection) {
      OutboxPort port = outbox;
      return invalidator.write(
          targets, port == null || connection == null ? null : port.through(connection));
    }
  }
}
