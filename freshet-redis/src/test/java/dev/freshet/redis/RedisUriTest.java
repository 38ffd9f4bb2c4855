package dev.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.freshet.redis.Access.Login;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.HostAndPort;

class RedisUriTest {
  @Test
  void fillsInDefaults() {
    assertThat(RedisUri.parse("redis://my_host/"))
        .isEqualTo(
            new RedisUri(false, List.of(new HostAndPort("my_host", 6379)), null, 0, null, null));
  }

  @Test
  void readsEveryPart() {
    RedisUri uri =
        RedisUri.parse("VALKEYS-sentinel://app:a%40b+c:d@one,two:7/main/3?sentinelLogin=:x%26y");
    assertThat(uri)
        .isEqualTo(
            new RedisUri(
                true,
                List.of(new HostAndPort("one", 26379), new HostAndPort("two", 7)),
                new Login("app", "a@b+c:d"),
                3,
                "main",
                new Login("", "x&y")));
    assertThat(uri.toString()).doesNotContain("a@b", "x&y");
  }

  @Test
  void readsAnIpv6Address() {
    assertThat(RedisUri.parse("redis://[::1]:7").hosts()).containsOnly(new HostAndPort("::1", 7));
  }

  @Test
  void usesTlsOnlyForSchemesWithTheExtraS() {
    assertThat(RedisUri.SCHEMES)
        .filteredOn(scheme -> RedisUri.parse(scheme + "://host/1").tls())
        .containsOnly("rediss", "valkeys", "rediss-sentinel", "valkeys-sentinel");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3cret",
        "http://:s3cret@host",
        "redis:s3cret",
        "redis://:s3cret@",
        "redis://:s3cret@host:0",
        "redis://:s3cret@host:65536",
        "redis://:s3cret@host,",
        "redis://:s3cret@host/one",
        "redis://user:s3cret",
        "redis://user:s3cret/x@host",
        "redis://user:12#s3cret@host",
        "redis://user:s3cret %@host",
        "redis://host?password=s3cret",
        "redis://host?sentinelLogin=s3cret",
        "redis-sentinel://:s3cret@host"
      })
  void refusesAWrongUriWithoutRepeatingIt(String uri) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisStore.builder(uri))
        .withMessageContaining("Write redis://")
        .withMessageNotContaining("s3cret")
        .withNoCause();
  }

  @Test
  void refusesWrongOptions() {
    RedisStore.Builder builder = RedisStore.builder("redis://host");
    assertThatIllegalArgumentException().isThrownBy(() -> builder.namespace("a{b}"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.timeout(Duration.ZERO));
    assertThatIllegalStateException()
        .isThrownBy(() -> builder.sslContext(SSLContext.getDefault()))
        .withMessageContaining("rediss://");
  }
}
