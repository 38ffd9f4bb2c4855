package dev.freshet.internal.value;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's holders of other values, each seen as a flat list of parts. A map's parts alternate
 * between key and value, so a key can be of any type.
 *
 * <p>The names are stored, so that a list comes back as modifiable as it went in.
 */
enum Container {
  LIST(List.class, false),
  SET(Set.class, false),
  SORTED_SET(NavigableSet.class, false),
  MAP(Map.class, false),
  SORTED_MAP(NavigableMap.class, false),
  OPTIONAL(Optional.class, false),
  ARRAY(Object[].class, true),
  FIXED_SIZE_LIST(List.class, true),
  ARRAY_LIST(ArrayList.class, true),
  LINKED_LIST(LinkedList.class, true),
  COPY_ON_WRITE_LIST(CopyOnWriteArrayList.class, true),
  ARRAY_DEQUE(ArrayDeque.class, true),
  // Linked, so that a copy iterates in the order of its original, whatever the hashes.
  HASH_SET(LinkedHashSet.class, true),
  HASH_MAP(LinkedHashMap.class, true),
  TREE_SET(TreeSet.class, true),
  TREE_MAP(TreeMap.class, true),
  ENUM_SET(EnumSet.class, true),
  ENUM_MAP(EnumMap.class, true),
  CONCURRENT_MAP(ConcurrentHashMap.class, true);

  private static final ClassValue<Optional<Container>> OF = PerClass.compute(Container::classify);
  private static final Class<?> SUB_LIST = new ArrayList<>().subList(0, 0).getClass();
  private static final Class<?> AS_LIST = Arrays.asList().getClass();

  private final Class<?> builtType;
  private final boolean mutable;

  Container(Class<?> builtType, boolean mutable) {
    this.builtType = builtType;
    this.mutable = mutable;
  }

  /** The kind of the instances that have exactly this class. */
  static @Nullable Container of(Class<?> type) {
    return OF.get(type).orElse(null);
  }

  private static Optional<Container> classify(Class<?> type) {
    if (Object[].class.isAssignableFrom(type)) {
      return Optional.of(ARRAY);
    } else if (type == AS_LIST) {
      return Optional.of(FIXED_SIZE_LIST);
    } else if (type == SUB_LIST) {
      return Optional.of(ARRAY_LIST);
    } else if (type == HashSet.class) {
      return Optional.of(HASH_SET);
    } else if (type == HashMap.class) {
      return Optional.of(HASH_MAP);
    } else if (type.getSuperclass() == EnumSet.class) {
      return Optional.of(ENUM_SET);
    } else if (isUnmodifiable(type)) {
      return List.of(LIST, SORTED_SET, SET, SORTED_MAP, MAP).stream()
          .filter(kind -> kind.builtType.isAssignableFrom(type))
          .findFirst();
    }
    return Arrays.stream(values()).filter(kind -> kind.builtType == type).findFirst();
  }

  // The JDK gives these classes no public supertype to ask.
  private static boolean isUnmodifiable(Class<?> type) {
    return type.getName()
        .matches("java\\.util\\.(ImmutableCollections\\$|Collections\\$(Unmod|Empty|Singleton)).*");
  }

  boolean isMutable() {
    return mutable;
  }

  boolean isMap() {
    return Map.class.isAssignableFrom(builtType);
  }

  /** Whether what {@link #build} makes can be assigned to the declared type. */
  boolean fits(Class<?> declared) {
    return declared.isAssignableFrom(builtType)
        || (this == ARRAY && builtType.isAssignableFrom(declared));
  }

  /** The elements of a set or the keys of a map; null for any other container. */
  static @Nullable Set<?> keys(Object container) {
    if (container instanceof Map<?, ?> map) {
      return map.keySet();
    }
    return container instanceof Set<?> set ? set : null;
  }

  /** Asks the spliterator, which sees through an unmodifiable view to the tree behind it. */
  static boolean hasComparator(Object container) {
    Set<?> keys = keys(container);
    if (keys == null) {
      return false;
    }
    Spliterator<?> order = keys.spliterator();
    return order.hasCharacteristics(Spliterator.SORTED) && order.getComparator() != null;
  }

  /** False for a set or map whose order of iteration is an accident of hashing. */
  static boolean isOrdered(Object container) {
    Set<?> keys = keys(container);
    return keys == null || keys.spliterator().hasCharacteristics(Spliterator.ORDERED);
  }

  static @Nullable Object[] parts(Object container) {
    if (container instanceof Collection<?> collection) {
      return collection.toArray();
    } else if (container instanceof Map<?, ?> map) {
      List<Object> parts = new ArrayList<>(2 * map.size());
      map.forEach((key, value) -> Collections.addAll(parts, key, value));
      return parts.toArray();
    } else if (container instanceof Optional<?> optional) {
      return optional.stream().toArray();
    }
    return (Object[]) container;
  }

  /** Makes a container of this kind. Takes over the list, which must be an ArrayList. */
  @SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"}) // Enum classes are known at run time.
  Object build(List<@Nullable Object> parts, Class<?> firstPartType) {
    return switch (this) {
      case LIST -> Collections.unmodifiableList(Arrays.asList(parts.toArray()));
      case SET -> Collections.unmodifiableSet(new LinkedHashSet<>(parts));
      case SORTED_SET -> Collections.unmodifiableNavigableSet(new TreeSet<>(parts));
      case MAP -> Collections.unmodifiableMap(fill(new LinkedHashMap<>(), parts));
      case SORTED_MAP -> Collections.unmodifiableNavigableMap(fill(new TreeMap<>(), parts));
      case OPTIONAL -> parts.isEmpty() ? Optional.empty() : Optional.ofNullable(parts.get(0));
      case ARRAY -> parts.toArray((Object[]) Array.newInstance(firstPartType, parts.size()));
      case FIXED_SIZE_LIST -> Arrays.asList(parts.toArray());
      case ARRAY_LIST -> parts;
      case LINKED_LIST -> new LinkedList<>(parts);
      case COPY_ON_WRITE_LIST -> new CopyOnWriteArrayList<>(parts);
      case ARRAY_DEQUE -> new ArrayDeque<>(parts);
      case HASH_SET -> new LinkedHashSet<>(parts);
      case HASH_MAP -> fill(new LinkedHashMap<>(), parts);
      case TREE_SET -> new TreeSet<>(parts);
      case TREE_MAP -> fill(new TreeMap<>(), parts);
      case ENUM_SET ->
          parts.isEmpty() ? EnumSet.noneOf((Class) firstPartType) : EnumSet.copyOf((List) parts);
      case ENUM_MAP -> fill(new EnumMap(firstPartType), parts);
      case CONCURRENT_MAP -> fill(new ConcurrentHashMap<>(), parts);
    };
  }

  private static <M extends Map<Object, Object>> M fill(M map, List<@Nullable Object> parts) {
    for (int i = 0; i < parts.size(); i += 2) {
      map.put(parts.get(i), parts.get(i + 1));
    }
    return map;
  }
}
