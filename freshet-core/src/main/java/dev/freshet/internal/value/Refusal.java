package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.io.Closeable;

/** A reason that quotes no data. Collects the path of the field as it rises through a value. */
final class Refusal extends JsonMappingException {
  /** The step of a path that stands for any element, key or value of a container. */
  static final String ELEMENT = "[]";

  Refusal(String reasonAndFix) {
    super((Closeable) null, reasonAndFix);
  }

  static Refusal tooDeep() {
    return new Refusal(
        "it is nested more than "
            + Limits.DEPTH
            + " levels deep, or contains itself. Cache a flatter value.");
  }

  static Refusal tooLarge() {
    return new Refusal(
        "it is larger than " + (Limits.BYTES >> 20) + " MiB. Cache it in smaller parts.");
  }

  Refusal at(String step) {
    prependPath(new Reference(null, step));
    return this;
  }

  // A value that is refused once is refused on every load, and nobody sees this trace.
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
