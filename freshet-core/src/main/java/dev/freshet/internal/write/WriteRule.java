package dev.freshet.internal.write;

import java.time.Duration;

/**
 * What a cache asks of writes to its keys.
 *
 * @param waits false if readers allow for staleness, so that the writer need not wait for them
 * @param holdFills how long nothing is stored after the write
 * @param againAfter how much later the keys are invalidated once more, or zero
 */
public record WriteRule(boolean waits, Duration holdFills, Duration againAfter) {
  /** The rule of tags, and of any key whose cache is not known. */
  public static final WriteRule STRICT = new WriteRule(true, Duration.ZERO, Duration.ZERO);

  /** Whether a write has more to do than drop its entries. */
  public boolean allowsForLag() {
    return !holdFills.isZero() || !againAfter.isZero();
  }
}
