package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.sql.Step.Kind;
import dev.freshet.spi.Session;
import java.util.ArrayList;
import java.util.List;

/**
 * The savepoints of one transaction, each known by its lower-case name or, if it has none, by the
 * driver's object. Where there is doubt about which is meant, the latest is taken: that forgets too
 * few invalidations, never too many.
 */
final class Savepoints {
  private final Session session;
  private final List<Object> names = new ArrayList<>();
  private final List<Integer> markers = new ArrayList<>();

  Savepoints(Session session) {
    this.session = session;
  }

  void apply(Kind kind, Object name) {
    if (kind == Kind.SAVEPOINT) {
      names.add(name);
      markers.add(session.savepoint());
      return;
    }
    int index = names.lastIndexOf(name);
    if (index >= 0 && kind == Kind.ROLLBACK_TO) {
      session.rolledBackTo(markers.get(index));
      keep(index + 1);
    } else if (index >= 0) {
      keep(index);
    }
  }

  void clear() {
    names.clear();
    markers.clear();
  }

  private void keep(int count) {
    names.subList(count, names.size()).clear();
    markers.subList(count, markers.size()).clear();
  }
}
