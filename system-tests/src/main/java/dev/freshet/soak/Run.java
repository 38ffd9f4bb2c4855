package dev.freshet.soak;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import dev.freshet.soak.NodeFaults.Proxied;
import dev.freshet.soak.node.NodeMain;
import dev.freshet.soak.node.Table;
import dev.freshet.testkit.history.Checker;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/** One soak, from starting its servers to its report. */
final class Run implements AutoCloseable {
  private static final int NODES = 3;
  private static final int NODE_CALM_MILLIS = 2_500;
  private static final int STORE_CALM_MILLIS = 4_000;
  private static final int RECOVERY_SECONDS = 30;

  private final Soak options;
  private final Timeline timeline;
  private final Random seeds;
  private final Path directory = Files.createTempDirectory("freshet-soak-");
  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(3);
  private final List<NodeProcess> nodes = new ArrayList<>();
  private final List<Proxied> proxied = new ArrayList<>();
  private final Limits limits = new Limits();
  private boolean passed;

  Run(Soak options, PrintWriter out) throws IOException {
    this.options = options;
    this.timeline = new Timeline(out, System.nanoTime());
    this.seeds = new Random(options.seed);
  }

  /** Returns whether the run passed. */
  boolean execute() throws Exception {
    timeline.out().println("scripts/soak " + options);
    timeline.out().flush();
    Deployment redis = closeLater(deploy());
    String database = PostgresServer.shared().newDatabase();
    Table.create(database);
    addNodes(redis, database);

    var checker =
        new Checker(nodes.stream().flatMap(node -> node.journals.stream()).toList(), limits);
    Future<?> checking = threads.scheduleWithFixedDelay(checker::check, 0, 10, MILLISECONDS);
    nodes.forEach(NodeProcess::start);
    List<String> operations = nodes.stream().map(NodeProcess::awaitStart).toList().get(0);

    int faults =
        runLanes(
            new NodeFaults(nodes, proxied, database, checker, limits).all(),
            new StoreFaults(redis, limits).all());
    boolean recovered = awaitRecovery();
    for (NodeProcess node : nodes) {
      node.kill();
    }
    if (!checking.cancel(false)) {
      checking.get();
    }
    checker.check();

    var report = new Report(checker.verdict(), faults, recovered, nodes, operations);
    report.print(timeline, directory);
    passed = report.passed();
    return passed;
  }

  private Deployment deploy() {
    return switch (options.topology) {
      case STANDALONE -> new Standalone();
      case SENTINEL -> new Sentinel();
      case CLUSTER -> new Cluster();
    };
  }

  /** The first node has no proxy, so that one node is as quick as a real one. */
  private void addNodes(Deployment redis, String database) throws IOException {
    Gateway gateway =
        closeLater(new Gateway(redis.servers().stream().map(RedisServer::port).toList()));
    for (int i = 0; i < NODES; i++) {
      FaultyProxy proxy = i == 0 ? null : closeLater(FaultyProxy.to(gateway.port()));
      List<String> arguments =
          List.of(
              "--policy=" + options.policy,
              "--store=" + redis.uri(),
              "--database=" + database,
              "--gateway=" + (proxy == null ? 0 : proxy.port()),
              "--nanos-per-read=" + SECONDS.toNanos(NODES * NodeMain.READERS) / options.rate);
      var node =
          new NodeProcess("node" + i, directory, timeline.origin(), arguments, seeds.nextLong());
      nodes.add(closeLater(node));
      if (proxy != null) {
        proxied.add(new Proxied(node, proxy));
      }
    }
  }

  private int runLanes(List<Fault> onNodes, List<Fault> onStore) throws Exception {
    long end = System.nanoTime() + SECONDS.toNanos(options.seconds);
    var lanes = new ExecutorCompletionService<Integer>(threads);
    List<Future<Integer>> running =
        List.of(
            lanes.submit(new Lane(onNodes, seeds.nextLong(), NODE_CALM_MILLIS, end, timeline)),
            lanes.submit(new Lane(onStore, seeds.nextLong(), STORE_CALM_MILLIS, end, timeline)));
    int faults = 0;
    for (int i = 0; i < running.size(); i++) {
      faults += lanes.take().get();
    }
    return faults;
  }

  /** Whether the cache serves every node again, now that nothing is wrong. */
  private boolean awaitRecovery() throws InterruptedException {
    long deadline = System.nanoTime() + SECONDS.toNanos(RECOVERY_SECONDS);
    nodes.forEach(NodeProcess::collectUsage);
    List<NodeProcess> waiting = new ArrayList<>(nodes);
    while (!waiting.isEmpty() && System.nanoTime() - deadline < 0) {
      Thread.sleep(500);
      waiting.removeIf(NodeProcess::collectUsage);
    }
    return waiting.isEmpty();
  }

  private <T extends AutoCloseable> T closeLater(T resource) {
    started.push(resource);
    return resource;
  }

  /** Ends what the run started, and keeps only the logs of a run that failed. */
  @Override
  public void close() throws Exception {
    threads.shutdownNow();
    threads.awaitTermination(1, SECONDS);
    for (AutoCloseable resource : started) {
      resource.close();
    }
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(f -> passed || !f.toString().endsWith(".log")).toList()) {
        Files.delete(file);
      }
    }
    if (passed) {
      Files.delete(directory);
    }
  }
}
