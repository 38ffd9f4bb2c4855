package dev.freshet.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "redis://host:1/2,       redis://:a%20%40%2B@host:1/2",
    "rediss://app@host,      rediss://app:a%20%40%2B@host",
    "redis://app:@host,      redis://app:a%20%40%2B@host",
    "redis://app:given@host, redis://app:given@host"
  })
  void thePasswordFromTheEnvironmentFillsOnlyAGap(String uri, String completed) {
    assertThat(RedisOptions.withPassword(uri, "a @+")).isEqualTo(completed);
  }
}
