package dev.freshet.internal.value;

import java.lang.reflect.Field;
import java.net.URL;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a decoded copy holds all that its original does, field by field. An application's own
 * {@code equals} is no proof: an entity's compares only the id.
 */
final class Comparison {
  private static final List<Class<?>> BEHAVIOURS =
      List.of(List.class, Set.class, Map.class, Optional.class, Object[].class);

  private final IdentityHashMap<Object, Object> paired = new IdentityHashMap<>(2);
  private int steps;

  private Comparison() {}

  static void requireSame(Object original, Object copy) throws Refusal {
    new Comparison().compare(original, copy, 0);
  }

  @SuppressWarnings("ReferenceEquality") // The same instance needs no further look.
  private void compare(@Nullable Object original, @Nullable Object copy, int depth) throws Refusal {
    if (++steps > Limits.BYTES) {
      throw Refusal.tooLarge();
    } else if (depth > Limits.DEPTH) {
      throw Refusal.tooDeep();
    } else if (original == copy) {
      return;
    } else if (original == null || copy == null) {
      throw changed();
    }
    Class<?> type = original.getClass();
    Container kind = Container.of(type);
    Container copyKind = Container.of(copy.getClass());
    if (kind != null && copyKind != null && behavesAlike(original, kind, copy, copyKind)) {
      compareParts(original, copy, kind.isMap() ? 2 : 1, depth);
    } else if (type != copy.getClass() || kind != null) {
      throw new Refusal(
          "a %s comes back as a %s. Declare the exact class, or give the cache a codec that keeps it."
              .formatted(type.getTypeName(), copy.getClass().getTypeName()));
    } else if (!hasTrustedEquals(original)) {
      compareFields(original, copy, depth);
    } else if (!isEqual(original, copy)) {
      throw changed();
    }
  }

  private static boolean behavesAlike(
      Object original, Container kind, Object copy, Container copyKind) {
    if (Container.hasComparator(original) != Container.hasComparator(copy)) {
      return false;
    } else if (kind == Container.ARRAY) {
      return original.getClass() == copy.getClass();
    } else if (kind == copyKind) {
      return true;
    }
    // A codec may swap one list for another, as long as callers can do all that they could.
    return (copyKind.isMutable() || !kind.isMutable())
        && (isSorted(copy) || !isSorted(original))
        && BEHAVIOURS.stream().allMatch(b -> b.isInstance(original) == b.isInstance(copy));
  }

  private static boolean isSorted(Object container) {
    return container instanceof SortedSet || container instanceof SortedMap;
  }

  static boolean hasTrustedEquals(Object value) {
    Class<?> type = value.getClass();
    return Scalar.of(type) != null
        || value instanceof Enum
        || (Fields.isFromJdk(type)
            && !(value instanceof Iterable || value instanceof Map || value instanceof Map.Entry));
  }

  static boolean isEqual(Object original, Object copy) {
    // URL.equals would look the host up on the network.
    return original instanceof URL
        ? original.toString().equals(copy.toString())
        : Objects.deepEquals(original, copy);
  }

  private void compareParts(Object original, Object copy, int stride, int depth) throws Refusal {
    @Nullable Object[] parts = Container.parts(original);
    @Nullable Object[] copies = Container.parts(copy);
    if (parts.length != copies.length) {
      throw changed();
    }
    Map<@Nullable Object, Integer> positions = positionsOfKeys(copy, copies, stride);
    boolean inOrder = positions.isEmpty() || Container.isOrdered(original);
    try {
      for (int i = 0; i < parts.length; i += stride) {
        // A constructor that copies a hash set may reorder it. Here equals only suggests the
        // partner.
        int partner = inOrder ? i : positions.getOrDefault(parts[i], i);
        for (int j = 0; j < stride; j++) {
          compare(parts[i + j], copies[partner + j], depth + 1);
        }
      }
    } catch (Refusal refusal) {
      throw refusal.at(Refusal.ELEMENT);
    }
  }

  private static Map<@Nullable Object, Integer> positionsOfKeys(
      Object copy, @Nullable Object[] copies, int stride) throws Refusal {
    Set<?> keys = Container.keys(copy);
    if (keys == null) {
      return Map.of();
    }
    Map<@Nullable Object, Integer> positions = new HashMap<>();
    for (int i = 0; i < copies.length; i += stride) {
      if (!keys.contains(copies[i])) {
        throw new Refusal(
            "it is a set or map that cannot find its own keys once decoded, as when their hashCode"
                + " depends on a cycle. Use a List.");
      }
      positions.put(copies[i], i);
    }
    // Keys that only a comparator tells apart are in order already.
    return positions.size() == keys.size() ? positions : Map.of();
  }

  @SuppressWarnings("ReferenceEquality") // Identity is what closes a cycle.
  private void compareFields(Object original, Object copy, int depth) throws Refusal {
    Fields fields = Fields.of(original.getClass());
    if (fields.obstacle() != null) {
      throw new Refusal(
          "its copy cannot be checked, because %s %s. Cache a record of the data, or use a codec whose isLossless() is true."
              .formatted(original.getClass().getName(), fields.obstacle()));
    }
    if (!(original instanceof Record) && paired.put(original, copy) == copy) {
      return;
    }
    for (Field field : fields.all()) {
      try {
        compare(Fields.read(field, original), Fields.read(field, copy), depth + 1);
      } catch (Refusal refusal) {
        throw (Fields.isTransient(field) ? transientData() : refusal).at(field.getName());
      }
    }
  }

  private static Refusal changed() {
    return new Refusal(
        "it comes back changed. Make sure that no constructor or codec alters or drops it, or cache"
            + " a record of the data.");
  }

  private static Refusal transientData() {
    return new Refusal(
        "it is transient and holds data, which would be lost. Remove the modifier, or cache a"
            + " record of the data.");
  }
}
