package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Writer;
import dev.freshet.behind.QueueOptions;
import dev.freshet.cli.Shell.Run;
import dev.freshet.servers.RedisServer;
import java.sql.SQLDataException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueueCommandTest {
  private final RedisServer redis = RedisServer.start("--appendonly", "yes");
  private final Shell shell = new Shell(redis.uri());
  private final Freshet node = shell.node();
  private final Map<Long, String> rows = new ConcurrentHashMap<>();
  private volatile boolean rejecting = true;

  private final Cache<Long, String> notes =
      node.cache("note", Long.class, String.class)
          .writeBehind(
              new Writer<>() {
                @Override
                public void put(Long id, String text) throws SQLDataException {
                  if (rejecting && text.startsWith("long")) {
                    throw new SQLDataException("value too long", "22001");
                  }
                  rows.put(id, text);
                }

                @Override
                public void remove(Long id) {
                  rows.remove(id);
                }
              },
              new QueueOptions().attempts(1).maxDelay(Duration.ofMillis(10)))
          .build(rows::get);

  @AfterEach
  void stop() {
    node.close();
    redis.close();
  }

  @Test
  void listsDeadLettersAndReplaysOneOrAll() throws Exception {
    notes.putAll(Map.of(1L, "long\033[2J", 2L, "long", 3L, "long", 4L, "short"));
    await().atMost(Duration.ofSeconds(60)).until(() -> notes.backlog().stats().dead() == 3);

    Run listed = shell.run("queue", "note");
    assertThat(listed.status()).isEqualTo(1);
    assertThat(listed.out())
        .containsPattern("note +0 +- +0 +0 +3\n")
        .contains("Dead letter 1\n  Change  \"long\\u001B[2J\"\n", "value too long");
    assertThat(shell.run("queue", "--json").json().at("/queues/0/dead").asInt()).isEqualTo(3);

    rejecting = false;
    Run one = shell.run("queue", "note", "2", "9", "--replay");
    assertThat(one.err()).isEqualTo("There is no dead letter for: 9\n");
    notes.flush();
    assertThat(rows).containsOnlyKeys(2L, 4L);

    assertThat(shell.run("queue", "note", "--replay").out()).endsWith(": 2\n");
    notes.flush();
    assertThat(rows).containsOnlyKeys(1L, 2L, 3L, 4L);
    assertThat(shell.run("queue").status()).isZero();
    assertThat(shell.run("queue", "notes").err()).hasLineCount(1).contains("no queue 'notes'");
  }

  @Test
  void doctorFailsARedisThatCouldLoseAQueue() throws Exception {
    notes.put(1L, "short");
    assertThat(persistence()).startsWith("ok: queue 'note'");

    redis.command("CONFIG", "SET", "appendonly", "no");

    assertThat(persistence()).startsWith("failure").contains("appendonly");
  }

  private String persistence() throws Exception {
    return DoctorCommandTest.finding(shell.run("doctor", "--json"), "persistence");
  }
}
