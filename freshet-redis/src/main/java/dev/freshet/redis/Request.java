package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static redis.clients.jedis.Protocol.Command.SET;
import static redis.clients.jedis.Protocol.Keyword.GET;
import static redis.clients.jedis.Protocol.Keyword.NX;
import static redis.clients.jedis.Protocol.Keyword.PX;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What one caller asks of one server. */
sealed interface Request {
  /** The keys that it touches, which in a Cluster share a slot. */
  List<byte[]> keys();

  /** Whether its answer can lead to a cached value being served. */
  default boolean servesReaders() {
    return this instanceof Read
        || this instanceof Shortcut
        || (this instanceof Run run
            && (run.script() == Script.SYNC
                || run.script() == Script.LEASE
                || run.script() == Script.STAMP));
  }

  /** Reads entries. A batch merges these into one MGET. */
  record Read(List<byte[]> keys) implements Request {}

  /**
   * Runs a script, which gets the epoch before these arguments.
   *
   * @param sequel sent right behind it on the same connection; the reply is then a list of both
   */
  record Run(Script script, List<byte[]> keys, List<byte[]> arguments, @Nullable Query sequel)
      implements Request {
    Run(Script script, List<byte[]> keys, List<byte[]> arguments) {
      this(script, keys, arguments, null);
    }

    Run followedBy(Query query) {
      return new Run(script, keys, arguments, query);
    }
  }

  /**
   * Plain commands that do the usual case of a script for less. The reply lists their answers,
   * errors included, and the caller runs the script if they will not do.
   *
   * @param commands makes {@code count} of them, given the epoch
   */
  record Shortcut(List<byte[]> keys, int count, LongFunction<List<Query>> commands)
      implements Request {
    /** Puts a lease on a missing key, and answers with what else was there. */
    static Shortcut lease(byte[] name, long token, Duration ttl) {
      return new Shortcut(
          List.of(name),
          1,
          epoch -> {
            byte[] lease = Layout.lease(epoch, token);
            byte[] millis = Layout.millis(ttl);
            return List.of(
                new Query(
                    List.of(
                        SET.getRaw(),
                        name,
                        lease,
                        NX.getRaw(),
                        GET.getRaw(),
                        PX.getRaw(),
                        millis)));
          });
    }
  }

  /** Asks a server about itself or others. Unlike the rest, it needs no primary. */
  record Query(List<byte[]> words) implements Request {
    /** Shows that a data server answers, and brings back its epoch. */
    static final Query PROBE = of("TIME");

    static Query of(String... words) {
      return new Query(Arrays.stream(words).map(word -> word.getBytes(UTF_8)).toList());
    }

    @Override
    public List<byte[]> keys() {
      return List.of();
    }
  }
}
