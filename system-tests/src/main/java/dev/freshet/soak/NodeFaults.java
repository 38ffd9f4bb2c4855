package dev.freshet.soak;

import static dev.freshet.soak.Fault.any;
import static dev.freshet.soak.Fault.last;

import dev.freshet.servers.FaultyProxy;
import dev.freshet.soak.NodeProcess.Death;
import dev.freshet.soak.node.Table;
import dev.freshet.testkit.history.Checker;
import dev.freshet.testkit.history.Event;
import dev.freshet.testkit.history.Journal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What goes wrong with nodes, and with their network. */
final class NodeFaults {
  /** A node that reaches Redis through a proxy of its own. */
  record Proxied(NodeProcess node, FaultyProxy proxy) {}

  private interface Ending {
    Death end(NodeProcess node) throws IOException;
  }

  // A dead writer never returns. Its commit binds readers from when it would have at the latest:
  // after the longest sync window, or, if it had lost the store, the longest wait for the outbox.
  private static final Duration LONGEST_WAIT = Duration.ofMillis(51);
  private static final Duration LONGEST_DEGRADED_WAIT = Duration.ofMillis(1_250);

  private final List<NodeProcess> nodes;
  private final List<Proxied> proxied;
  private final String database;
  private final Checker checker;
  private final Limits limits;

  NodeFaults(
      List<NodeProcess> nodes,
      List<Proxied> proxied,
      String database,
      Checker checker,
      Limits limits) {
    this.nodes = nodes;
    this.proxied = proxied;
    this.database = database;
    this.checker = checker;
    this.limits = limits;
  }

  List<Fault> all() {
    return List.of(
        new Fault("kill -9 a node", random -> replace(any(nodes, random), NodeProcess::kill)),
        new Fault(
            "halt a node right after a commit",
            random -> replace(any(nodes, random), NodeProcess::haltAfterCommit)),
        new Fault("SIGSTOP a node", random -> pause(any(nodes, random), random)),
        new Fault("close a node's connections", random -> any(proxied, random).proxy().cut()),
        network("refuse a node's connections", NodeFaults::shutOut),
        network("silently drop a node's traffic", FaultyProxy::drop),
        network("silently drop the replies to a node", FaultyProxy::dropReplies),
        network("delay a node's traffic by 20 ms", proxy -> proxy.delay(Duration.ofMillis(20))),
        network("delay a node's traffic by 700 ms", proxy -> proxy.delay(Duration.ofMillis(700))),
        new Fault("cut a node off, then kill -9 it", random -> cutOff(random, NodeProcess::kill)),
        new Fault(
            "cut a node off, then halt it right after a commit",
            random -> cutOff(random, NodeProcess::haltAfterCommit)),
        new Fault("cut a node off, and SIGSTOP another", this::cutOffAndPause));
  }

  private Fault network(String name, Consumer<FaultyProxy> fault) {
    return new Fault(
        name,
        random -> {
          FaultyProxy proxy = any(proxied, random).proxy();
          fault.accept(proxy);
          last(random);
          proxy.heal();
        });
  }

  private static void shutOut(FaultyProxy proxy) {
    proxy.refuse();
    proxy.cut();
  }

  private static void pause(NodeProcess node, Random random) throws InterruptedException {
    node.jvm().pause();
    last(random);
    node.jvm().resume();
  }

  private void cutOff(Random random, Ending ending) throws Exception {
    Proxied victim = any(proxied, random);
    if (random.nextBoolean()) {
      victim.proxy().drop();
    } else {
      shutOut(victim.proxy());
    }
    last(random);
    replace(victim.node(), ending);
    victim.proxy().heal();
  }

  /** The paused node misses outbox rows, whose writer must not wait for it for ever. */
  private void cutOffAndPause(Random random) throws InterruptedException {
    Proxied victim = any(proxied, random);
    shutOut(victim.proxy());
    pause(any(nodes.stream().filter(node -> !node.equals(victim.node())).toList(), random), random);
    victim.proxy().heal();
  }

  private void replace(NodeProcess node, Ending ending) throws IOException, SQLException {
    Death death = ending.end(node);
    long bindsFrom =
        death.at() + (death.degraded() ? LONGEST_DEGRADED_WAIT : LONGEST_WAIT).toNanos();
    for (Journal journal : node.journals) {
      for (Event write : checker.takeUnfinished(journal)) {
        if (Table.version(database, write.row()) == write.version()) {
          limits.writerDied(write, death.at());
          checker.committed(journal, write, bindsFrom);
        }
      }
    }
    node.start();
    node.awaitStart();
  }
}
