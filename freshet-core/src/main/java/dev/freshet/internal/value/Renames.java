package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** Notices a field that decoding by name would lose because it has another name now. */
final class Renames {
  private Renames() {}

  /** Refuses if some object has both lost a field that held data and gained one. */
  static void requireNone(JsonNode stored, JsonNode decoded) throws Refusal {
    if (stored.isArray()) {
      for (int i = 0; i < Math.min(stored.size(), decoded.size()); i++) {
        requireNone(stored.path(i), decoded.path(i));
      }
    }
    boolean lost = false;
    for (Map.Entry<String, JsonNode> field : stored.properties()) {
      lost |= !decoded.has(field.getKey()) && !field.getValue().isNull();
      requireNone(field.getValue(), decoded.path(field.getKey()));
    }
    if (lost && decoded.properties().stream().anyMatch(field -> !stored.has(field.getKey()))) {
      throw new Refusal(
          "a class has both lost and gained a field, which may be one under a new name. Replay it"
              + " on the release that queued it, or keep the old field for one release.");
    }
  }
}
