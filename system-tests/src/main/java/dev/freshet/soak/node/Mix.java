package dev.freshet.soak.node;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The operations of a workload, and how often each is chosen. */
final class Mix {
  /** One call of the cache, which tells the worker what it saw or wrote. */
  interface Body {
    void run(Worker worker) throws Exception;
  }

  record Operation(short number, Body body) {}

  /** Each kind has threads of its own, so that waiting writers do not hold the readers up. */
  enum Pace {
    FAST,
    SLOW
  }

  private final List<String> names = new ArrayList<>();
  private final List<Operation> fast = new ArrayList<>();
  private final List<Operation> slow = new ArrayList<>();
  private int nextRow;

  /** Hands out rows that nothing else will use. */
  Rows takeRows() {
    if (nextRow + Rows.COUNT > Table.ROWS) {
      throw new IllegalStateException("The workload has outgrown its table. Raise Table.ROWS.");
    }
    nextRow += Rows.COUNT;
    return new Rows(nextRow - Rows.COUNT);
  }

  /** Adds a plain read. */
  void fast(String name, int weight, Body body) {
    add(fast, name, weight, body);
  }

  /** Adds a write or a transaction. */
  void slow(String name, int weight, Body body) {
    add(slow, name, weight, body);
  }

  Operation pick(Pace pace, Random random) {
    List<Operation> choices = pace == Pace.FAST ? fast : slow;
    return choices.get(random.nextInt(choices.size()));
  }

  /** The operations' names, by number. */
  List<String> names() {
    return names;
  }

  private void add(List<Operation> choices, String name, int weight, Body body) {
    choices.addAll(Collections.nCopies(weight, new Operation((short) names.size(), body)));
    names.add(name);
  }
}
