package dev.freshet.redis;

import static redis.clients.jedis.Protocol.Command.EVAL;
import static redis.clients.jedis.Protocol.Command.EVALSHA;
import static redis.clients.jedis.Protocol.Command.MGET;

import dev.freshet.redis.Request.Query;
import dev.freshet.redis.Request.Read;
import dev.freshet.redis.Request.Run;
import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** Calls that travel together: one MGET for all the reads, the other commands, and one check. */
final class Batch {
  private static final Query ASKING = Query.of("ASKING");

  private final List<Call> calls;
  private final Connection connection;
  private final ServerState before;
  private final @Nullable Object[] values;
  private int mergedKeys;

  Batch(List<Call> calls, Connection connection) {
    this.calls = calls;
    this.connection = connection;
    this.before = connection.state();
    this.values = new Object[calls.size()];
  }

  /** Sends the calls and reads their answers. Returns the server's state after them. */
  ServerState exchange() throws IOException {
    writeMergedReads();
    for (Call call : calls) {
      if (!isMerged(call)) {
        write(call);
      }
    }
    connection.endBatch();

    Object merged = mergedKeys > 0 ? connection.read() : null;
    int from = 0;
    for (int i = 0; i < values.length; i++) {
      Call call = calls.get(i);
      if (isMerged(call)) {
        int to = from + call.request().keys().size();
        values[i] = merged instanceof List<?> all ? all.subList(from, to) : merged;
        from = to;
      } else {
        values[i] = read(call);
      }
    }
    return connection.readState();
  }

  /** Completes each call, but for those that did not run and must go again. */
  void deliver(ServerState after, Consumer<Call> again) {
    for (int i = 0; i < values.length; i++) {
      Call call = calls.get(i);
      Object value = values[i];
      if (value instanceof JedisNoScriptException && !call.withSource()) {
        again.accept(call.sendingSource());
        continue;
      }
      StoreException failure = failureOf(call, value, after);
      if (failure == null) {
        call.reply().complete(new Reply(value, call.epochIn(after), after));
      } else {
        call.reply().completeExceptionally(failure);
      }
    }
  }

  private @Nullable StoreException failureOf(Call call, @Nullable Object value, ServerState after) {
    HostAndPort server = connection.server();
    if (after.inCluster() && Cluster.isRedirect(value)) {
      return null;
    }
    if (!after.isPrimary() && !(call.request() instanceof Query)) {
      return Failures.unavailable(Failures.at(server) + " is a replica, not a primary");
    }
    if (value instanceof JedisDataException error) {
      return Failures.refused(server, error);
    }
    // A read is judged by the epoch after it, so only a script can have used the wrong one.
    if (call.request() instanceof Run && call.epochIn(before) != call.epochIn(after)) {
      return Failures.passing(Failures.at(server) + " has begun a new epoch");
    }
    return null;
  }

  /** In a Cluster, one command cannot span slots. */
  private boolean isMerged(Call call) {
    return call.request() instanceof Read && !before.inCluster();
  }

  private void writeMergedReads() throws IOException {
    for (Call call : calls) {
      mergedKeys += isMerged(call) ? call.request().keys().size() : 0;
    }
    if (mergedKeys > 0) {
      connection.begin(1 + mergedKeys);
      connection.write(MGET.getRaw());
      for (Call call : calls) {
        if (isMerged(call)) {
          connection.write(call.request().keys());
        }
      }
    }
  }

  private void write(Call call) throws IOException {
    if (call.asking()) {
      connection.write(ASKING);
    }
    List<byte[]> keys = call.request().keys();
    if (call.request() instanceof Run run) {
      connection.begin(4 + keys.size() + run.arguments().size());
      connection.write((call.withSource() ? EVAL : EVALSHA).getRaw());
      connection.write(call.withSource() ? run.script().source() : run.script().sha());
      connection.write(Protocol.toByteArray(keys.size()));
      connection.write(keys);
      connection.write(Layout.binary(call.epochIn(before)));
      connection.write(run.arguments());
      if (run.sequel() != null) {
        connection.write(run.sequel());
      }
    } else if (call.request() instanceof Query query) {
      connection.write(query);
    } else {
      connection.begin(1 + keys.size());
      connection.write(MGET.getRaw());
      connection.write(keys);
    }
  }

  private @Nullable Object read(Call call) {
    Object asked = call.asking() ? connection.read() : null;
    Object value = connection.read();
    if (call.request() instanceof Run run && run.sequel() != null) {
      Object sequel = connection.read();
      if (!(value instanceof JedisDataException)) {
        value = sequel instanceof JedisDataException ? sequel : Arrays.asList(value, sequel);
      }
    }
    return asked instanceof JedisDataException ? asked : value;
  }
}
