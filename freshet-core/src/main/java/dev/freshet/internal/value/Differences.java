package dev.freshet.internal.value;

import java.lang.reflect.Field;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names the fields in which two values differ, and none of their data. Where a {@link Comparison}
 * asks whether a copy is exact, this asks whether two loads mean the same: the class of a container
 * does not count, nor the order of a set or map.
 */
final class Differences {
  /** The name of a difference that lies in no one field. */
  static final String WHOLE = "(value)";

  private static final int HASHED_LEVELS = 3;
  private static final int MAX_STEPS = 1 << 24;

  /** Two objects that are taken to be alike while their fields are compared, to close cycles. */
  private record Pair(Object one, Object other) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object that) {
      return that instanceof Pair pair && one == pair.one && other == pair.other;
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(one) + System.identityHashCode(other);
    }
  }

  private final Set<Pair> paired = new HashSet<>();
  private final Deque<Pair> pairedInOrder = new ArrayDeque<>();
  private final List<String> path = new ArrayList<>();
  private Set<String> found = new HashSet<>();
  private int steps;

  private Differences() {}

  static Set<String> between(Object one, Object other) throws Refusal {
    var differences = new Differences();
    differences.compare(one, other);
    return differences.found;
  }

  private void compare(@Nullable Object one, @Nullable Object other) throws Refusal {
    step();
    if (one == null || other == null) {
      note(one == null && other == null);
    } else if (Container.of(one.getClass()) != null && Container.of(other.getClass()) != null) {
      compareContainers(one, other);
    } else if (one.getClass() != other.getClass()) {
      note(false);
    } else if (Comparison.hasTrustedEquals(one)) {
      note(Comparison.isEqual(one, other));
    } else {
      compareFields(one, other);
    }
  }

  private void compareFields(Object one, Object other) throws Refusal {
    var pair = new Pair(one, other);
    if (paired.add(pair)) {
      pairedInOrder.push(pair);
      for (Field field : Fields.of(one.getClass()).all()) {
        String name = path.isEmpty() ? field.getName() : "." + field.getName();
        compareAt(name, Fields.read(field, one), Fields.read(field, other));
      }
    }
  }

  private void compareContainers(Object one, Object other) throws Refusal {
    @Nullable Object[] ones = Container.parts(one);
    @Nullable Object[] others = Container.parts(other);
    boolean keyed = Container.keys(one) != null;
    if (ones.length != others.length
        || keyed != (Container.keys(other) != null)
        || (one instanceof Map) != (other instanceof Map)) {
      note(false);
    } else if (keyed) {
      compareInAnyOrder(ones, others, one instanceof Map ? 2 : 1);
    } else {
      for (int i = 0; i < ones.length; i++) {
        compareAt(Refusal.ELEMENT, ones[i], others[i]);
      }
    }
  }

  /** Partners are found by content, since a class's own equals may see too little or too much. */
  private void compareInAnyOrder(@Nullable Object[] ones, @Nullable Object[] others, int stride)
      throws Refusal {
    Map<Integer, Deque<Integer>> unmatched = new HashMap<>();
    for (int i = 0; i < others.length; i += stride) {
      unmatched.computeIfAbsent(hash(others[i], HASHED_LEVELS), h -> new ArrayDeque<>(1)).add(i);
    }
    for (int i = 0; i < ones.length; i += stride) {
      int partner = takePartner(ones[i], others, unmatched.get(hash(ones[i], HASHED_LEVELS)));
      if (partner < 0) {
        note(false);
        return;
      } else if (stride == 2) {
        compareAt(Refusal.ELEMENT, ones[i + 1], others[partner + 1]);
      }
    }
  }

  private int takePartner(
      @Nullable Object one, @Nullable Object[] others, @Nullable Deque<Integer> candidates)
      throws Refusal {
    if (candidates != null) {
      for (Integer candidate : candidates) {
        if (areAlike(one, others[candidate])) {
          candidates.remove(candidate);
          return candidate;
        }
      }
    }
    return -1;
  }

  /** A trial, which leaves no trace if it fails. */
  private boolean areAlike(@Nullable Object one, @Nullable Object other) throws Refusal {
    Set<String> foundBefore = found;
    int pairedBefore = pairedInOrder.size();
    found = new HashSet<>();
    compareAt(Refusal.ELEMENT, one, other);
    boolean alike = found.isEmpty();
    found = foundBefore;
    while (!alike && pairedInOrder.size() > pairedBefore) {
      paired.remove(pairedInOrder.pop());
    }
    return alike;
  }

  /** Equal for values that are alike. */
  private int hash(@Nullable Object value, int levels) throws Refusal {
    step();
    if (value == null || levels == 0 || value instanceof URL) {
      return 0;
    }
    int hash = 0;
    if (Container.of(value.getClass()) != null) {
      for (Object part : Container.parts(value)) {
        hash += hash(part, levels - 1);
      }
    } else if (Comparison.hasTrustedEquals(value)) {
      hash = value.getClass().isArray() ? 0 : Objects.hashCode(value);
    } else {
      for (Field field : Fields.of(value.getClass()).all()) {
        hash = 31 * hash + hash(Fields.read(field, value), levels - 1);
      }
    }
    return hash;
  }

  private void compareAt(String name, @Nullable Object one, @Nullable Object other) throws Refusal {
    path.add(name);
    compare(one, other);
    path.remove(path.size() - 1);
  }

  private void step() throws Refusal {
    if (++steps > MAX_STEPS) {
      throw Refusal.tooLarge();
    } else if (path.size() > Limits.DEPTH) {
      throw Refusal.tooDeep();
    }
  }

  private void note(boolean same) {
    if (!same) {
      found.add(path.isEmpty() ? WHOLE : String.join("", path));
    }
  }
}
