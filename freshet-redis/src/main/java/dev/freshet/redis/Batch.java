package dev.freshet.redis;

import static redis.clients.jedis.Protocol.Command.EVAL;
import static redis.clients.jedis.Protocol.Command.EVALSHA;
import static redis.clients.jedis.Protocol.Command.MGET;

import dev.freshet.redis.Request.Query;
import dev.freshet.redis.Request.Read;
import dev.freshet.redis.Request.Run;
import dev.freshet.redis.Request.Shortcut;
import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/** Calls that travel together: the other commands, one MGET for all the reads, and one check. */
final class Batch {
  private static final Query ASKING = Query.of("ASKING");

  final List<Call> calls;
  final Connection connection;
  final long sentAt = System.nanoTime();
  private final ServerState before;
  private final @Nullable Object[] values;
  private ServerState after = ServerState.NONE;
  private int mergedKeys;

  private Batch(List<Call> calls, Connection connection) {
    this.calls = calls;
    this.connection = connection;
    this.before = connection.state();
    this.values = new Object[calls.size()];
  }

  static Batch send(List<Call> calls, Connection connection) throws IOException {
    Batch batch = new Batch(calls, connection);
    for (Call call : calls) {
      if (batch.isMerged(call)) {
        batch.mergedKeys += call.request().keys().size();
      } else {
        batch.write(call);
      }
    }
    batch.writeMergedReads();
    connection.endBatch();
    return batch;
  }

  /** Reads the answers. Returns the server's state after them. */
  ServerState receive() throws IOException {
    if (!connection.isOpen()) {
      // What is left in its buffer may answer an earlier batch.
      throw new SocketException("Socket closed");
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = isMerged(calls.get(i)) ? null : read(calls.get(i));
    }
    if (mergedKeys > 0) {
      readMergedReads();
    }
    after = connection.readState();
    return after;
  }

  /** Completes each call, but for those that did not run and must go again. */
  void deliver(Consumer<Call> again) {
    for (int i = 0; i < values.length; i++) {
      Call call = calls.get(i);
      Object value = values[i];
      if (value instanceof JedisNoScriptException && !call.withSource()) {
        again.accept(call.sendingSource());
        continue;
      }
      StoreException failure = failureOf(call, value);
      if (failure == null) {
        call.reply().complete(new Reply(value, call.epochIn(after), after));
      } else {
        call.reply().completeExceptionally(failure);
      }
    }
  }

  private @Nullable StoreException failureOf(Call call, @Nullable Object value) {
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
    // A read is judged by the epoch after it, so only these can have used the wrong one.
    boolean wasToldEpoch = call.request() instanceof Run || call.request() instanceof Shortcut;
    if (wasToldEpoch && call.epochIn(before) != call.epochIn(after)) {
      return Failures.passing(Failures.at(server) + " has begun a new epoch");
    }
    return null;
  }

  /** In a Cluster, one command cannot span slots. */
  private boolean isMerged(Call call) {
    return call.request() instanceof Read && !before.inCluster();
  }

  private void writeMergedReads() throws IOException {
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

  private void readMergedReads() {
    Object merged = connection.read();
    for (int i = 0, from = 0; i < values.length; i++) {
      if (isMerged(calls.get(i))) {
        int to = from + calls.get(i).request().keys().size();
        values[i] = merged instanceof List<?> all ? all.subList(from, to) : merged;
        from = to;
      }
    }
  }

  private void write(Call call) throws IOException {
    if (call.request() instanceof Shortcut shortcut) {
      for (Query command : shortcut.commands().apply(call.epochIn(before))) {
        writeAsking(call);
        connection.write(command);
      }
      return;
    }
    writeAsking(call);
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

  private void writeAsking(Call call) throws IOException {
    if (call.asking()) {
      connection.write(ASKING);
    }
  }

  private @Nullable Object read(Call call) {
    if (call.request() instanceof Shortcut shortcut) {
      return readAll(call, shortcut.count());
    }
    Object value = readOne(call);
    if (call.request() instanceof Run run && run.sequel() != null) {
      Object sequel = connection.read();
      if (!(value instanceof JedisDataException)) {
        value = sequel instanceof JedisDataException ? sequel : Arrays.asList(value, sequel);
      }
    }
    return value;
  }

  /** Errors stay in the list, but for a redirect, which the Cluster has to see. */
  private Object readAll(Call call, int count) {
    List<@Nullable Object> answers = new ArrayList<>(count);
    Object redirect = null;
    while (answers.size() < count) {
      Object answer = readOne(call);
      answers.add(answer);
      redirect = Cluster.isRedirect(answer) ? answer : redirect;
    }
    return redirect != null ? redirect : answers;
  }

  private @Nullable Object readOne(Call call) {
    Object asked = call.asking() ? connection.read() : null;
    Object value = connection.read();
    return asked instanceof JedisDataException ? asked : value;
  }
}
