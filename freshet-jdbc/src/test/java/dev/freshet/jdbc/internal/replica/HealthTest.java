package dev.freshet.jdbc.internal.replica;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HealthTest {
  private long now;
  private final Health health = new Health(() -> now);

  @Test
  void aFailedReplicaIsLeftToOneProbeAtATime() {
    assertThat(health.failed()).isTrue();
    assertThat(health.failed()).isFalse();
    assertThat(health.claimProbe()).isFalse();

    now += Health.REST;
    assertThat(health.claimProbe()).isTrue();
    assertThat(health.claimProbe()).isFalse();
    assertThat(health.enter()).isFalse();

    health.probed(true);
    assertThat(health.enter()).isTrue();
  }

  @Test
  void aSilentReplicaTakesNoMoreCallers() {
    now += 10 * Health.SILENCE;
    assertThat(health.enter()).isTrue();
    now += Health.SILENCE;
    assertThat(health.enter()).isTrue();
    now++;
    assertThat(health.enter()).isFalse();

    health.leave();
    assertThat(health.enter()).isTrue();
  }

  @Test
  void aLaggingReplicaIsNotWaitedForByEveryLoad() {
    health.waitedInVain(20);
    now += 199;
    assertThat(health.isWorthWaitingFor()).isFalse();
    now++;
    assertThat(health.isWorthWaitingFor()).isTrue();
  }
}
