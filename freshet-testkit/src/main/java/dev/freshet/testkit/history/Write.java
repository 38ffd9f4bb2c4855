package dev.freshet.testkit.history;

/**
 * A committed write, as the checker knows it.
 *
 * @param journal the name of the writer's journal
 * @param event of kind {@code WRITING} if the writer died, and otherwise {@code WROTE}
 * @param bindsFrom a read that starts after this may not return an older version
 */
public record Write(String journal, Event event, long bindsFrom) {
  /** Whether the write never returned. */
  public boolean writerDied() {
    return event.kind() == Event.Kind.WRITING;
  }
}
