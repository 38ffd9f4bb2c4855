package dev.freshet.soak.node;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The rows that belong to one part of the workload. */
record Rows(int first) {
  static final int COUNT = 64;
  private static final int HOT = 4;

  /** Hot rows meet races. On cold ones, a stale value lasts long enough to be read. */
  int pick(Random random) {
    return first + random.nextInt(random.nextBoolean() ? HOT : COUNT);
  }

  /** Distinct and in order, so that writers cannot deadlock. */
  List<Integer> pickUpTo(int count, Random random) {
    return IntStream.range(0, count).map(i -> pick(random)).sorted().distinct().boxed().toList();
  }

  int after(int row) {
    return first + (row - first + 1) % COUNT;
  }
}
