package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;

/** The steps that run as Lua, each joined from its shared files and its own. */
@SuppressWarnings("ImmutableEnumChecker") // The arrays are only ever written to a socket.
enum Script {
  LEASE(WhenFull.STORES_NOTHING, "entries", "lease"),
  FILL(WhenFull.STORES_NOTHING, "entries", "fill"),
  STAMP(WhenFull.STORES_NOTHING, "entries", "stamp"),
  NOTE(WhenFull.STORES_NOTHING, "entries", "note"),
  RELEASE(WhenFull.RUNS, "entries", "release"),
  EXTEND(WhenFull.RUNS, "entries", "marks", "extend"),
  MARK(WhenFull.RUNS, "entries", "marks", "mark"),
  UNMARK(WhenFull.RUNS, "entries", "marks", "unmark"),
  APPEND(WhenFull.RUNS, "log", "append"),
  SYNC(WhenFull.RUNS, "log", "sync"),
  OPEN(WhenFull.RUNS, "entries", "marks", "log", "open"),
  CLOSE(WhenFull.RUNS, "entries", "marks", "log", "close"),
  QUEUE_ENQUEUE(
      WhenFull.STORES_NOTHING,
      "entries",
      "marks",
      "log",
      "queue/items",
      "queue/invalidate",
      "queue/enqueue"),
  QUEUE_FIND(WhenFull.RUNS, "queue/items", "queue/find"),
  QUEUE_STATUS(WhenFull.RUNS, "queue/items", "queue/status"),
  QUEUE_ATTEND(WhenFull.RUNS, "queue/items", "queue/attend"),
  QUEUE_TAKE(WhenFull.RUNS, "queue/items", "queue/take"),
  QUEUE_SETTLE(
      WhenFull.RUNS, "entries", "marks", "log", "queue/items", "queue/invalidate", "queue/settle"),
  QUEUE_LIST(WhenFull.RUNS, "queue/items", "queue/list"),
  QUEUE_REPLAY(WhenFull.RUNS, "queue/items", "queue/replay"),
  QUEUE_DISCARD(WhenFull.RUNS, "queue/items", "queue/discard"),
  QUEUE_SETTINGS(WhenFull.RUNS, "queue/settings"),
  QUEUE_NAMES(WhenFull.RUNS, "queue/names");

  /** What a script does on a server that is at {@code maxmemory} and cannot evict. */
  private enum WhenFull {
    /** With no shebang the script starts, and can catch the refusal of each write. */
    STORES_NOTHING(""),
    RUNS("#!lua flags=allow-oom\n");

    private final String shebang;

    WhenFull(String shebang) {
      this.shebang = shebang;
    }
  }

  private final byte[] source;
  private final byte[] sha;

  Script(WhenFull whenFull, String... files) {
    StringBuilder text = new StringBuilder(whenFull.shebang);
    for (String file : files) {
      text.append(read(file + ".lua"));
    }
    source = text.toString().getBytes(UTF_8);
    sha = HexFormat.of().formatHex(sha1(source)).getBytes(UTF_8);
  }

  byte[] source() {
    return source;
  }

  byte[] sha() {
    return sha;
  }

  private static String read(String file) {
    try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file), file)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] sha1(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-1").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-1", e);
    }
  }
}
