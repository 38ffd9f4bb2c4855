package dev.freshet.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RedisServerTest {
  @Test
  void restartsFromItsLastSave() {
    try (RedisServer redis = RedisServer.start("--requirepass", "secret")) {
      redis.command("SET", "k", "sävéd");
      redis.command("SAVE");
      redis.command("SET", "k", "lost");
      redis.restart();
      assertThat(redis.command("MGET", "k", "absent", "k")).isEqualTo("sävéd\n\nsävéd");
    }
  }

  @Test
  void leavesNothingBehindEvenIfPaused() {
    RedisServer redis = RedisServer.start();
    Path directory = Path.of(redis.command("CONFIG", "GET", "dir").substring("dir\n".length()));
    assertThat(directory).exists();
    redis.pause();
    redis.close();
    assertThat(directory).doesNotExist();
    assertThatThrownBy(() -> redis.command("PING")).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void showsTheLogIfItCannotStart() {
    assertThatThrownBy(() -> RedisServer.start("--maxmemory", "plenty"))
        .hasMessageContaining("must be a memory value");
  }

  @Test
  void saysWhatToInstallIfABinaryIsMissing() {
    assertThatThrownBy(() -> Binaries.find("FRESHET_UNSET", "Imaginary DB", "imaginary-server"))
        .hasMessageContainingAll("Install Imaginary DB", "FRESHET_UNSET");
  }
}
