package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/** The bytes that go to the scripts and come back. The other half is entries.lua and log.lua. */
final class Layout {
  static final int LOG_HEADER_SIZE = 41;

  private static final int PREFIX_END = 9;
  private static final int TOKEN_END = 17;
  private static final int DEADLINE_END = 23;
  private static final int WRITER_SIZE = 14;
  private static final long DEADLINE_MASK = (1L << 48) - 1;

  /** Keeps a deadline within its six bytes. */
  private static final Duration LONGEST_TTL = Duration.ofDays(100 * 365);

  private static final long[] NO_HASHES = {};

  private Layout() {}

  /** A token, identity or epoch, which Lua's numbers could not hold. */
  static byte[] binary(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  /** Rounded down, so that a TTL stays an upper bound, though never to zero. */
  static byte[] millis(Duration ttl) {
    long millis = (ttl.compareTo(LONGEST_TTL) < 0 ? ttl : LONGEST_TTL).toMillis();
    return Protocol.toByteArray(Math.max(1, millis));
  }

  static byte[] records(List<Key> keys) {
    ByteBuffer records = ByteBuffer.allocate(keys.size() * Long.BYTES);
    keys.forEach(key -> records.putLong(key.hash()));
    return records.array();
  }

  static String text(@Nullable Object bytes) {
    return bytes == null ? "" : new String((byte[]) bytes, UTF_8);
  }

  static byte[] lease(long epoch, long token) {
    return ByteBuffer.allocate(TOKEN_END).put((byte) 'L').putLong(epoch).putLong(token).array();
  }

  static Entry entry(@Nullable Object stored, long epoch, long nowMillis) {
    if (!(stored instanceof byte[] bytes) || bytes.length < TOKEN_END) {
      return Entry.ABSENT;
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    if (fields.getLong(1) != epoch) {
      return Entry.ABSENT;
    }
    if (bytes[0] == 'V' && bytes.length >= DEADLINE_END) {
      long deadline = fields.getLong(DEADLINE_END - Long.BYTES) & DEADLINE_MASK;
      return new Entry.Value(
          fields.getLong(PREFIX_END),
          Arrays.copyOfRange(bytes, DEADLINE_END, bytes.length),
          Duration.ofMillis(Math.max(0, deadline - nowMillis)));
    }
    if (bytes[0] == 'L' && bytes.length == TOKEN_END) {
      return new Entry.Leased(fields.getLong(PREFIX_END));
    }
    boolean isMark = bytes[0] == 'W' && (bytes.length - PREFIX_END) % WRITER_SIZE == 0;
    return isMark ? Entry.WRITING : Entry.ABSENT;
  }

  /** The tail in a log's header, or a missing one if that is no header of this epoch. */
  static Log.Tail header(@Nullable Object stored, long epoch) {
    if (!(stored instanceof byte[] bytes) || bytes.length != LOG_HEADER_SIZE) {
      return Log.Tail.MISSING;
    }
    ByteBuffer fields = ByteBuffer.wrap(bytes);
    return fields.get() == 'G' && fields.getLong() == epoch ? tail(fields) : Log.Tail.MISSING;
  }

  static Log.Tail tail(Object answer) {
    byte[] bytes = (byte[]) answer;
    return bytes.length == 0 ? Log.Tail.MISSING : tail(ByteBuffer.wrap(bytes));
  }

  private static Log.Tail tail(ByteBuffer fields) {
    long identity = fields.getLong();
    Duration window = Duration.ofNanos(fields.getLong());
    return new Log.Tail(identity, fields.getLong(), window, fields.getLong());
  }

  static Log.Page page(List<?> answer) {
    Log.Tail tail = tail(answer.get(0));
    if (answer.size() == 1) {
      return new Log.Page(tail, false, NO_HASHES);
    }
    byte[] records = (byte[]) answer.get(1);
    return new Log.Page(tail, true, hashes(records, records.length / Long.BYTES));
  }

  static long[] hashes(byte[] records, int count) {
    long[] hashes = new long[count];
    ByteBuffer.wrap(records).asLongBuffer().get(hashes);
    return hashes;
  }
}
