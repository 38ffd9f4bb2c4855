package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.error.LoadTimeoutException;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ExpiryTest extends Rig {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private final Freshet a = node();
  private final Freshet b = node();

  @Test
  void aNearCopyTakenLateExpiresWithTheEntry() {
    names(a).ttl(MINUTE).jitter(0).build(this::load).get(1L);
    Cache<Long, String> late = names(b).ttl(MINUTE).jitter(0).build(this::load);
    rows.put(1L, "new");
    skip(Duration.ofSeconds(50));
    assertThat(late.get(1L)).isEqualTo("old");
    skip(Duration.ofSeconds(10));
    assertThat(late.get(1L)).isEqualTo("new");
  }

  @Test
  void jitterSpreadsExpiriesAndOnlyShortens() {
    assertThat(secondsLeft(names(a).ttl(Duration.ofSeconds(1000)).build(id -> "x")))
        .allMatch(left -> left >= 890 && left <= 1000)
        .anyMatch(left -> left < 930)
        .anyMatch(left -> left > 970);
  }

  @Test
  void aProfileGivesItsRangeOfTtls() {
    assertThat(secondsLeft(names(a).profile(Profile.USER_PROFILE).build(id -> "x")))
        .allMatch(left -> left >= 290 && left <= 900)
        .anyMatch(left -> left < 450)
        .anyMatch(left -> left > 750);
  }

  @Test
  void anOptionOverridesAProfileInEitherOrder() {
    assertThat(secondsLeft(names(a).ttl(MINUTE).profile(Profile.LISTING).build(id -> "x")))
        .allMatch(left -> left <= 60);
  }

  private List<Long> secondsLeft(Cache<Long, String> cache) {
    List<Long> ids = LongStream.range(0, 200).boxed().toList();
    cache.getAll(ids);
    return store.fetch(ids.stream().map(id -> new Key("name:" + id)).toList()).stream()
        .map(entry -> ((Entry.Value) entry).timeLeft().toSeconds())
        .toList();
  }

  @Test
  void anAbsenceExpiresSoonerThanAValue() {
    Cache<Long, String> cache = names(a).build(this::load);
    cache.getAll(List.of(1L, 3L));
    rows.putAll(Map.of(1L, "new", 3L, "three"));
    skip(MINUTE);
    assertThat(cache.getAll(List.of(1L, 3L)).values()).containsExactly("old", "three");
  }

  @Test
  void anEntryMayHaveItsOwnTtl() {
    CacheBuilder<Long, String> own =
        names(a)
            .ttl(MINUTE)
            .nearSize(0)
            .entryTtl((id, name) -> id == 1 ? Duration.ofSeconds(5) : Duration.ofHours(2));
    Cache<Long, String> cache = own.build(this::load);
    cache.getAll(List.of(1L, 2L));
    rows.replaceAll((id, name) -> "new");
    skip(Duration.ofHours(1));
    assertThat(cache.getAll(List.of(1L, 2L)).values()).containsExactly("new", "two");
  }

  @Test
  void theNeverCachedProfileAlwaysLoads() {
    Cache<Long, String> cache = names(a).profile(Profile.NEVER_CACHED).build(this::load);
    cache.get(1L);
    rows.put(1L, "new");
    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(store.keys()).isEmpty();
  }

  @Test
  void aCacheThatReliesOnExpiryMayNotOutliveItsStaleness() {
    assertThatThrownBy(() -> names(a).profile(Profile.CONFIGURATION).ttl(MINUTE).build())
        .hasMessageContaining("relies on expiry alone");
    assertThatThrownBy(() -> names(a).expiryOnly().build()).hasMessageContaining("maxStaleness");
    assertThat(
            secondsLeft(
                names(a)
                    .profile(Profile.CONFIGURATION)
                    .entryTtl((id, name) -> Duration.ofDays(1))
                    .build(id -> "x")))
        .allMatch(left -> left <= 30);
  }

  @Test
  void staleIfErrorServesWhatExpiredButNeverWhatWasInvalidated() {
    Cache<Long, String> cache =
        names(a)
            .ttl(MINUTE)
            .staleIfError(MINUTE)
            .keyTags(id -> List.of("tag" + id))
            .build(this::load);
    rows.put(3L, "three");
    cache.getAll(List.of(1L, 2L, 3L));
    skip(MINUTE);
    cache.invalidate(2L);
    a.invalidateTag("tag3");

    assertThat(cache.get(1L, ExpiryTest::fail)).isEqualTo("old");
    assertThatThrownBy(() -> cache.get(2L, ExpiryTest::fail)).hasMessage("down");
    assertThatThrownBy(() -> cache.get(3L, ExpiryTest::fail)).hasMessage("down");
    skip(MINUTE);
    assertThatThrownBy(() -> cache.get(1L, ExpiryTest::fail)).hasMessage("down");
  }

  @Test
  void anExpiredValueIsReplacedWhenTheSourceIsWell() {
    Cache<Long, String> cache = names(a).ttl(MINUTE).staleIfError(MINUTE).build(this::load);
    cache.get(1L);
    rows.put(1L, "new");
    skip(MINUTE);
    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(names(b).build(this::load).get(1L)).isEqualTo("new");
    assertThat(loads).hasValue(2);
  }

  private static String fail(long id) {
    throw new IllegalStateException("down");
  }

  @Test
  void aLoadThatTimesOutGoesOnAndIsCached() throws Exception {
    Cache<Long, String> cache =
        names(a).ttl(MINUTE).staleIfError(MINUTE).loadTimeout(Duration.ofMillis(200)).build();
    names(b).ttl(MINUTE).staleIfError(MINUTE).build(this::load).get(1L);
    skip(MINUTE);
    var gate = new Gate();

    assertThat(cache.get(1L, id -> gate.pass("new"))).isEqualTo("old");
    assertThatThrownBy(() -> cache.get(2L, id -> gate.pass("new")))
        .isInstanceOf(LoadTimeoutException.class);
    gate.open();

    eventually(() -> "new".equals(cache.get(1L, ExpiryTest::fail)));
  }
}
