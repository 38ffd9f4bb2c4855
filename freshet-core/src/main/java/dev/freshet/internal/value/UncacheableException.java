package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.util.List;

/** Says why a value cannot be cached, where in it the trouble is, and what to do. Holds no data. */
public final class UncacheableException extends Exception {
  private static final int MAX_STEPS = 12;

  /** Keeps neither the cause nor a foreign message: parsers and constructors quote the data. */
  UncacheableException(String what, String root, Throwable failure, String fix) {
    super(what + " " + root + path(failure) + ": " + reason(failure, fix), null, false, false);
  }

  private static String path(Throwable failure) {
    if (!(failure instanceof JsonMappingException mapping)) {
      return "";
    }
    List<JsonMappingException.Reference> steps = mapping.getPath();
    StringBuilder path = new StringBuilder();
    for (JsonMappingException.Reference step :
        steps.subList(0, Math.min(steps.size(), MAX_STEPS))) {
      // A step inside a map or a foreign codec may be named after a key, which is data.
      String name = failure instanceof Refusal ? step.getFieldName() : declaredName(step);
      path.append(name == null || name.equals(Refusal.ELEMENT) ? Refusal.ELEMENT : "." + name);
    }
    return steps.size() > MAX_STEPS ? path + "..." : path.toString();
  }

  private static String declaredName(JsonMappingException.Reference step) {
    Object from = step.getFrom();
    if (from != null) {
      Class<?> owner = from instanceof Class<?> type ? type : from.getClass();
      if (Fields.of(owner).all().stream().anyMatch(f -> f.getName().equals(step.getFieldName()))) {
        return step.getFieldName();
      }
    }
    return Refusal.ELEMENT;
  }

  private static String reason(Throwable failure, String fix) {
    if (failure instanceof Refusal refusal) {
      return refusal.getOriginalMessage();
    }
    Throwable thrown =
        failure instanceof JsonMappingException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    return thrown.getClass().getName() + " was thrown. " + fix;
  }
}
