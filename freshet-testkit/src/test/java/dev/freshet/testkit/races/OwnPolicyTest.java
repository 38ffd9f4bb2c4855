package dev.freshet.testkit.races;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OwnPolicyTest {
  // sample: races-own-policy
  /** A write leaves a tombstone that keeps fills out for two seconds. */
  static class Tombstones implements Policy {
    @Override
    public Row read(ModelNode node, String key) {
      if (node.cache().get(key) instanceof Row cached) {
        return cached;
      }
      Row row = node.database().read();
      node.cache().setIfAbsent(key, row, Duration.ofMinutes(5));
      return row;
    }

    @Override
    public void write(ModelNode node, String key, int value) {
      node.database().update(value);
      node.database().commit();
      node.cache().set(key, "tombstone", Duration.ofSeconds(2));
    }
  }

  @Test
  void tombstonesStopOnlyReadersThatAreQuickerThanThey() {
    Finding quick = new Explorer().explore(Tombstones::new, Hazard.SLOW_READER);
    Finding slow = new Explorer(Duration.ofSeconds(3)).explore(Tombstones::new, Hazard.SLOW_READER);

    assertThat(quick.verdict()).as("%s", quick).isEqualTo(Verdict.SAFE);
    assertThat(slow.verdict()).as("%s", slow).isEqualTo(Verdict.STALE_UNTIL_TTL);
  }

  // end sample

  @Test
  void aPolicysFieldsAreOneNodesMemory() {
    class Local extends Tombstones {
      private Row remembered;

      @Override
      public Row read(ModelNode node, String key) {
        remembered = remembered != null ? remembered : node.database().read();
        return remembered;
      }

      @Override
      public void write(ModelNode node, String key, int value) {
        super.write(node, key, value);
        remembered = null;
      }
    }

    assertThat(new Explorer().explore(Local::new, Hazard.TWO_WRITERS).verdict())
        .isEqualTo(Verdict.STALE_FOREVER);
  }

  @Test
  void aWriteThatForgetsToCommitLosesData() {
    class Forgetful extends Tombstones {
      @Override
      public void write(ModelNode node, String key, int value) {
        node.database().update(value);
      }
    }

    assertThat(new Explorer().explore(Forgetful::new, Hazard.SLOW_READER).verdict())
        .isEqualTo(Verdict.LOSES_DATA);
  }

  @Test
  void aPolicyThatSpinsIsStopped() {
    class Spinning extends Tombstones {
      @Override
      public Row read(ModelNode node, String key) {
        while (node.cache().get(key) == null) {
          node.sleep(Duration.ofMillis(1));
        }
        return super.read(node, key);
      }
    }

    assertThatThrownBy(() -> new Explorer().explore(Spinning::new, Hazard.CRASH))
        .hasMessageContaining("Bound the policy's loops");
  }

  @Test
  void longAndUnrulyTextStaysInsideTheTerminal() {
    class Wordy extends Policies.DeleteAfterCommit {
      @Override
      public Row read(ModelNode node, String key) {
        node.cache().get("\033[2J\n" + "x".repeat(200));
        return super.read(node, key);
      }
    }

    String text = new Explorer().explore(Wordy::new, Hazard.SLOW_READER).toString();

    assertThat(text).contains("?[2J?x");
    assertThat(text.lines()).allMatch(line -> line.length() <= 80);
  }
}
