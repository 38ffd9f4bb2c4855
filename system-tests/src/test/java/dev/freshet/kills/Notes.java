package dev.freshet.kills;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the victims wrote down, and what it allows the database to hold in the end. */
final class Notes {
  /** The version of a row that is not there. */
  static final long ABSENT = 0;

  enum End {
    ACKNOWLEDGED,
    REFUSED,
    /** So is a write that was killed. */
    IN_DOUBT
  }

  private final Map<String, Set<Long>> allowed = new TreeMap<>();
  private final Map<End, Integer> counts = new TreeMap<>();

  /** Reads one life's notes. Those of a slot must come in order. */
  void read(Path file) throws IOException {
    String text = Files.readString(file);
    Map<String, Long> begun = new HashMap<>();
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      String[] words = line.split(" ", -1);
      Long number = begun.remove(words[0]);
      if (number == null) {
        begun.put(words[0], Long.valueOf(words[1]));
      } else {
        ended(words[0], number, End.valueOf(words[1]));
      }
    }
    begun.forEach((key, number) -> ended(key, number, End.IN_DOUBT));
  }

  void ended(String key, long number, End end) {
    counts.merge(end, 1, Integer::sum);
    Set<Long> values = allowed.computeIfAbsent(key, unused -> new TreeSet<>(Set.of(ABSENT)));
    List<Long> applied =
        key.startsWith("count:")
            ? values.stream().map(sum -> sum + number).toList()
            : List.of(number);
    if (end == End.ACKNOWLEDGED) {
      values.clear();
    }
    if (end != End.REFUSED) {
      values.addAll(applied);
    }
  }

  /** Describes each key whose final version or total no order of events explains. */
  List<String> faultsIn(Map<String, Long> database) {
    List<String> faults = new ArrayList<>();
    allowed.forEach(
        (key, values) -> {
          long found = database.getOrDefault(key, ABSENT);
          if (!values.contains(found)) {
            faults.add(key + " is " + found + ", and should be one of " + values);
          }
        });
    return faults;
  }

  int count(End end) {
    return counts.getOrDefault(end, 0);
  }

  int keys() {
    return allowed.size();
  }
}
