package dev.freshet.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class TouchesTest {
  private static final int SIZE = 256;
  private static final long EVERYTHING = -1;

  @Property(seed = "1", tries = 60)
  void isExactWithinItsRingAndErrsTowardsTouchedBeyondIt(
      @ForAll @Size(max = 40) List<@Size(max = 60) List<@LongRange(max = 600) Long>> syncs) {
    var touches = new Touches(SIZE);
    List<Long> history = new ArrayList<>();
    for (List<Long> hashes : syncs) {
      if (hashes.size() == 1) {
        touches.touchAll();
        history.add(EVERYTHING);
      }
      touches.touch(hashes.stream().mapToLong(Long::longValue).toArray(), 0);
      history.addAll(hashes);
    }

    assertThat(touches.position()).isEqualTo(history.size());
    for (long hash = 0; hash <= 600; hash += 7) {
      int lastTouch = Math.max(history.lastIndexOf(hash), history.lastIndexOf(EVERYTHING)) + 1;
      for (int since = 0; since <= history.size(); since += 5) {
        if (since < lastTouch || history.size() - since <= SIZE) {
          assertThat(touches.dueSince(hash, since, 0)).isEqualTo(since < lastTouch);
        }
      }
    }
  }

  @Example
  void eachRecordCountsFromItsOwnTimeAlsoAfterTheRingHasGrown() {
    var touches = new Touches(SIZE);
    touches.touch(new long[] {2}, 10);
    touches.touch(new long[] {2}, 20);
    touches.touch(new long[100], 0);

    assertThat(touches.dueSince(2, 0, 9)).isFalse();
    assertThat(touches.dueSince(2, 0, 10)).isTrue();
    assertThat(touches.dueSince(2, 1, 19)).isFalse();
    assertThat(touches.dueSince(2, 1, 20)).isTrue();
  }
}
