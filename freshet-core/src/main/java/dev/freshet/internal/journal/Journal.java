package dev.freshet.internal.journal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Named maps whose changes become durable together. Used by one thread at a time. */
interface Journal {
  /** Returns the map, creating it if need be. */
  Map<String, byte[]> map(String name);

  Set<String> mapNames();

  /** Returns once all changes so far would survive a crash. */
  void commit();

  /** The ways in which it could lose its contents, each naming its fix. */
  List<String> risks();

  void close();

  /** Keeps nothing past the end of the process. */
  final class InMemory implements Journal {
    private final Map<String, Map<String, byte[]>> maps = new HashMap<>();
    private final List<String> risks;

    InMemory(List<String> risks) {
      this.risks = risks;
    }

    @Override
    public Map<String, byte[]> map(String name) {
      return maps.computeIfAbsent(name, unused -> new HashMap<>());
    }

    @Override
    public Set<String> mapNames() {
      return maps.keySet();
    }

    @Override
    public void commit() {}

    @Override
    public List<String> risks() {
      return risks;
    }

    @Override
    public void close() {}
  }
}
