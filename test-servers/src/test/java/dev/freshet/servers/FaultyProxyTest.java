package dev.freshet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultyProxyTest {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private final FaultyProxy proxy = FaultyProxy.to(REDIS.port());
  @AutoClose private Socket client;

  @BeforeEach
  void connect() throws IOException {
    REDIS.command("FLUSHALL");
    client = new Socket(Ports.loopback(), proxy.port());
    assertThat(increment()).isEqualTo(":1\r\n");
  }

  @Test
  void cutEndsOnlyExistingConnections() throws IOException {
    proxy.cut();
    assertThat(client.getInputStream().read()).isEqualTo(-1);
    assertThat(pingOnNewConnection()).isEqualTo("PONG");
  }

  @Test
  void refuseEndsOnlyNewConnectionsUntilHealed() throws IOException {
    proxy.refuse();
    assertThatThrownBy(this::pingOnNewConnection).isInstanceOf(IOException.class);
    assertThat(increment()).isEqualTo(":2\r\n");
    proxy.heal();
    assertThat(pingOnNewConnection()).isEqualTo("PONG");
  }

  @Test
  void droppedCommandsNeverRun() throws IOException {
    proxy.drop();
    client.setSoTimeout(100);
    assertThatThrownBy(this::increment).isInstanceOf(SocketTimeoutException.class);
    assertThat(REDIS.command("GET", "n")).isEqualTo("1");
  }

  @Test
  void commandsRunWhileTheirRepliesAreDropped() throws IOException {
    proxy.dropReplies();
    client.setSoTimeout(100);
    assertThatThrownBy(this::increment).isInstanceOf(SocketTimeoutException.class);
    await().until(() -> REDIS.command("GET", "n").equals("2"));
  }

  @Test
  void delayHoldsBothDirections() throws IOException {
    proxy.delay(Duration.ofMillis(50));
    long start = System.nanoTime();
    assertThat(increment()).isEqualTo(":2\r\n");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(99));
  }

  private String increment() throws IOException {
    client.getOutputStream().write("INCR n\r\n".getBytes(UTF_8));
    return new String(client.getInputStream().readNBytes(4), UTF_8);
  }

  private String pingOnNewConnection() throws IOException {
    return Resp.call(proxy.port(), new String[] {"PING"});
  }
}
