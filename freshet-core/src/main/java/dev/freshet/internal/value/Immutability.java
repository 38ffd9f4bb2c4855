package dev.freshet.internal.value;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether callers can share an instance. Only for decoded instances: nobody else holds what
 * lies behind their unmodifiable views.
 */
final class Immutability {
  /** Most values are done before it pays to remember what was seen. */
  private static final int UNTRACKED_STEPS = 64;

  private static final Rule NEVER = new Rule(false, false, List.of());
  private static final Rule ALWAYS = new Rule(true, false, List.of());
  private static final Rule IF_PARTS_ARE = new Rule(true, true, List.of());
  private static final ClassValue<Rule> RULES = PerClass.compute(Immutability::ruleFor);

  /** What the class alone settles, and what is left to look at in each instance. */
  private record Rule(boolean possible, boolean hasParts, List<Field> undecided) {}

  private @Nullable Set<Object> seen;
  private int steps;

  private Immutability() {}

  static boolean isDeep(Object value) {
    return new Immutability().check(value, 0);
  }

  private boolean check(@Nullable Object value, int depth) {
    if (value == null || value instanceof String) {
      return true;
    }
    Rule rule = RULES.get(value.getClass());
    if (!rule.possible() || depth > Limits.DEPTH) {
      return false;
    } else if ((!rule.hasParts() && rule.undecided().isEmpty()) || wasSeen(value)) {
      return true;
    }
    if (rule.hasParts()) {
      for (Object part : Container.parts(value)) {
        if (!check(part, depth + 1)) {
          return false;
        }
      }
    }
    for (Field field : rule.undecided()) {
      if (!check(Fields.read(field, value), depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private boolean wasSeen(Object value) {
    if (++steps == UNTRACKED_STEPS) {
      seen = Collections.newSetFromMap(new IdentityHashMap<>());
    }
    return seen != null && !seen.add(value);
  }

  private static Rule ruleFor(Class<?> type) {
    if (isImmutableLeaf(type)) {
      return ALWAYS;
    }
    Container kind = Container.of(type);
    if (kind != null) {
      return kind.isMutable() ? NEVER : IF_PARTS_ARE;
    }
    Fields fields = Fields.of(type);
    if (fields.obstacle() != null
        || !fields.all().stream().allMatch(field -> Modifier.isFinal(field.getModifiers()))) {
      return NEVER;
    }
    return new Rule(true, false, fields.all().stream().filter(f -> !isSettled(f)).toList());
  }

  private static boolean isSettled(Field field) {
    Class<?> type = field.getType();
    return type.isPrimitive() || (Modifier.isFinal(type.getModifiers()) && isImmutableLeaf(type));
  }

  private static boolean isImmutableLeaf(Class<?> type) {
    Scalar scalar = Scalar.of(type);
    return scalar != null ? scalar.isImmutable() : Enum.class.isAssignableFrom(type);
  }
}
