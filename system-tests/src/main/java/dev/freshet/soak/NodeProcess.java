package dev.freshet.soak;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.freshet.servers.ChildJvm;
import dev.freshet.soak.node.NodeMain;
import dev.freshet.testkit.history.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** One node, through all the JVMs that it dies and starts again as. For one thread at a time. */
final class NodeProcess implements AutoCloseable {
  private static final int JOURNAL_EVENTS = 1 << 17;

  /**
   * @param degraded whether the node had lost the store
   */
  record Death(long at, boolean degraded) {}

  final List<Journal> journals = new ArrayList<>();

  private final List<String> jvmOptions;
  private final List<String> arguments;
  private final Path logFile;
  private final Random seeds;
  private @Nullable ChildJvm jvm;

  long cachedMoments;
  long moments;
  long failures;
  long audits;
  long alarms;

  NodeProcess(String name, Path directory, long origin, List<String> options, long seed) {
    this.jvmOptions =
        List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dorigin=" + origin);
    this.arguments = new ArrayList<>(options);
    this.logFile = directory.resolve(name + ".log");
    this.seeds = new Random(seed);
    for (int i = 0; i < NodeMain.WORKERS; i++) {
      Path file = directory.resolve(name + "-worker" + i);
      journals.add(Journal.create(file, JOURNAL_EVENTS));
      arguments.add(file.toString());
    }
  }

  /** Starts a JVM, without waiting for it. */
  void start() {
    List<String> all = new ArrayList<>(arguments);
    all.add("--seed=" + seeds.nextLong());
    jvm = ChildJvm.start(jvmOptions, NodeMain.class, all.toArray(String[]::new));
  }

  /** Waits until the workers run, and returns the names of their operations. */
  List<String> awaitStart() {
    return List.of(jvm().receive().split(" "));
  }

  /** Returns whether the cache has served the node at any moment since the last call. */
  boolean collectUsage() {
    String[] counts = jvm().ask(NodeMain.USAGE).split(" ", 3);
    long cached = Long.parseLong(counts[0]);
    cachedMoments += cached;
    moments += Long.parseLong(counts[1]);
    audits += Long.parseLong(counts[2]);
    return cached > 0;
  }

  Death kill() throws IOException {
    collectUsage();
    jvm().kill();
    return bury();
  }

  Death haltAfterCommit() throws IOException {
    collectUsage();
    jvm().send(NodeMain.HALT);
    if (jvm().awaitExit() != NodeMain.HALTED) {
      throw new IllegalStateException("A node ended by itself. Its log:\n" + jvm().log());
    }
    return bury();
  }

  ChildJvm jvm() {
    if (jvm == null) {
      throw new IllegalStateException("The node is not running.");
    }
    return jvm;
  }

  @Override
  public void close() {
    if (jvm != null) {
      jvm.close();
      jvm = null;
    }
  }

  private Death bury() throws IOException {
    long now = System.nanoTime();
    String log = jvm().log();
    close();
    Files.writeString(logFile, log, CREATE, APPEND);
    failures += log.lines().filter(line -> line.contains(NodeMain.FAILED)).count();
    alarms += log.lines().filter(line -> line.contains(NodeMain.ALARM)).count();
    return new Death(now, log.lastIndexOf(NodeMain.LOST) > log.lastIndexOf(NodeMain.REGAINED));
  }
}
