package dev.freshet.testkit.simulator;

import dev.freshet.error.LoadTimeoutException;
import dev.freshet.error.WriteRefusedException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;

/** Takes the scenario's steps, each in a task of its node. A client outlives a node that dies. */
final class Clients {
  private final World world;

  /** The step that each client is at, and its node. */
  private final Map<Scenario.Step, Member> running = new LinkedHashMap<>();

  Clients(World world) {
    this.world = world;
  }

  void start() {
    world.scenario.steps().stream()
        .mapToInt(Scenario.Step::client)
        .distinct()
        .forEach(client -> startNext(client, -1));
  }

  boolean areDone() {
    return running.isEmpty();
  }

  Set<Scenario.Step> unfinished() {
    return running.keySet();
  }

  void leave(Member dying) {
    running.entrySet().stream()
        .filter(step -> step.getValue() == dying)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::finish);
  }

  private void startNext(int client, int afterId) {
    for (Scenario.Step step : world.scenario.steps()) {
      Member node = world.members.get(step.node() % world.members.size());
      if (step.client() == client && step.id() > afterId && node.isAlive()) {
        running.put(step, node);
        node.host.startAfter(step.delay(), node + " call " + step.id(), () -> take(step, node));
        return;
      }
    }
  }

  private void take(Scenario.Step step, Member node) {
    world.timeline.note(() -> "starts " + step.operation());
    try {
      step.operation().run(node);
    } catch (Exception e) {
      Throwable cause = e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
      if (cause instanceof LoadTimeoutException) {
        world.tally.count(Sight.LOAD_TIMEOUT);
      } else if (cause instanceof WriteRefusedException) {
        world.tally.count(Sight.REFUSED_WRITE);
      } else if (!(cause instanceof SQLException)) {
        throw new AssertionError(step.operation() + " threw " + cause, cause);
      }
      world.timeline.note(() -> "fails with " + cause.getClass().getSimpleName());
    }
    finish(step);
  }

  private void finish(Scenario.Step step) {
    running.remove(step);
    startNext(step.client(), step.id());
  }
}
