package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import dev.freshet.redis.Request.Run;
import dev.freshet.spi.Queues.Confirmation;
import java.time.Duration;
import java.util.List;

/**
 * Runs a script with WAIT or WAITAOF right behind it, since those cover only their own connection.
 * They also block it, so it is not the one that reads use.
 */
final class Confirmer {
  record Answer(List<?> value, boolean confirmed) {}

  private final Steps aside;
  private final Confirmation wanted;
  private final Query wait;

  Confirmer(Steps aside, Confirmation wanted, Duration timeout) {
    this.aside = aside;
    this.wanted = wanted;
    String replicas = Integer.toString(wanted.replicas());
    // Well before the server would count as stalled. Zero would mean forever.
    String millis = Long.toString(Math.max(1, timeout.toMillis() * 2 / 3));
    this.wait =
        wanted.fsync()
            ? Query.of("WAITAOF", "1", replicas, millis)
            : Query.of("WAIT", replicas, millis);
  }

  boolean needsWaitAof() {
    return wanted.fsync();
  }

  Answer run(Run script) {
    List<?> both = aside.run(script.followedBy(wait)).list();
    boolean confirmed =
        both.get(1) instanceof List<?> counts
            ? (Long) counts.get(0) == 1 && (Long) counts.get(1) >= wanted.replicas()
            : (Long) both.get(1) >= wanted.replicas();
    return new Answer((List<?>) both.get(0), confirmed);
  }
}
