package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Choices.Deviation;
import dev.freshet.testkit.schedule.Scheduler;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Choices that are filed by task and by place within the task. Unlike a plain list of answers, they
 * keep their meaning when a step or another answer is taken out, which lets a failure be shrunk.
 */
final class Script implements Choices {
  /** The task's {@code point}-th chance to deviate, or the {@code pick}-th choice after that. */
  record Place(String task, int point, int pick) {}

  /** The answers that are not zero. */
  private final Map<Place, Integer> given = new LinkedHashMap<>();

  private final Map<String, Place> reached = new HashMap<>();
  private final Map<Place, Integer> answers;
  private final @Nullable Choices source;
  private @Nullable Scheduler scheduler;

  private Script(Map<Place, Integer> answers, @Nullable Choices source) {
    this.answers = answers;
    this.source = source;
  }

  static Script recording(Choices source) {
    return new Script(Map.of(), source);
  }

  static Script replaying(Map<Place, Integer> answers) {
    return new Script(answers, null);
  }

  void follow(Scheduler running) {
    this.scheduler = running;
  }

  Map<Place, Integer> given() {
    return given;
  }

  @Override
  public int pick(int options) {
    Place place = advance(false);
    return give(
        place, source != null ? source.pick(options) : answers.getOrDefault(place, 0) % options);
  }

  @Override
  public boolean deviates(Deviation kind, double odds) {
    Place place = advance(true);
    boolean deviates = source != null ? source.deviates(kind, odds) : answers.containsKey(place);
    return give(place, deviates ? 1 : 0) == 1;
  }

  private Place advance(boolean toNextPoint) {
    String task = Objects.requireNonNull(scheduler).current().name();
    Place last = reached.getOrDefault(task, new Place(task, 0, 0));
    Place next =
        toNextPoint
            ? new Place(task, last.point() + 1, 0)
            : new Place(task, last.point(), last.pick() + 1);
    reached.put(task, next);
    return next;
  }

  private int give(Place place, int answer) {
    if (answer != 0) {
      given.put(place, answer);
    }
    return answer;
  }
}
