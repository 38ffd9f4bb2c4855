package dev.freshet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ChildJvmTest {
  static final class Echo {
    public static void main(String[] arguments) {
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(line -> System.out.println(arguments[0] + line));
    }

    private Echo() {}
  }

  @Test
  void answersExceptWhilePausedOrDead() {
    try (ChildJvm child = ChildJvm.start(Echo.class, "> ")) {
      assertThat(child.ask("héllo")).isEqualTo("> héllo");
      child.pause();
      child.send("late");
      assertThatThrownBy(() -> child.receive(Duration.ofMillis(100)))
          .hasMessageContaining("did not answer");
      child.resume();
      assertThat(child.receive()).isEqualTo("> late");
      child.kill();
      assertThat(child.awaitExit()).isEqualTo(128 + 9);
    }
  }

  @Test
  void showsTheLogIfTheChildFails() {
    try (ChildJvm child = ChildJvm.start(Echo.class)) {
      assertThatThrownBy(() -> child.ask("no prefix was given"))
          .hasMessageContaining("ArrayIndexOutOfBoundsException");
    }
  }
}
