package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spi.Key;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class EpochTest extends Rig {
  private final List<Object> closed = new CopyOnWriteArrayList<>();
  private volatile long epochChanges;

  @Override
  Object step(Method method, Object[] args) throws ReflectiveOperationException {
    if (method.getName().equals("close") && args != null) {
      closed.addAll((List<?>) args[0]);
    }
    return method.getName().equals("epochChanges") ? epochChanges : super.step(method, args);
  }

  @Test
  void aNodeThatWasIdleStillDeliversItsLastWritesAgain() {
    Cache<Long, String> cache = names(node()).build(this::load);
    cache.write(2L, () -> rows.put(2L, "long ago"));
    skip(Duration.ofMinutes(1));
    cache.write(1L, () -> rows.put(1L, "new"));
    skip(Duration.ofMinutes(1));
    closed.clear();

    epochChanges = 1;
    cache.get(3L);

    eventually(() -> !closed.isEmpty());
    assertThat(closed).containsExactly(new Key("name:1"));
  }
}
