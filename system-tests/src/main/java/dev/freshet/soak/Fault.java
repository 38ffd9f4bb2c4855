package dev.freshet.soak;

import java.util.List;
import java.util.Random;

/** Something that goes wrong. */
record Fault(String name, Body body) {
  /** Causes the fault, lets it last, and returns once it is mended. */
  interface Body {
    void run(Random random) throws Exception;
  }

  /** Lets a fault last. Some are over before a node's timeout, and some long after. */
  static void last(Random random) throws InterruptedException {
    Thread.sleep(random.nextInt(3) == 0 ? random.nextInt(300) : 300 + random.nextInt(1_700));
  }

  static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
