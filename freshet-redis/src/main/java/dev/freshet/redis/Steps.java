package dev.freshet.redis;

import static dev.freshet.redis.Layout.binary;
import static dev.freshet.redis.Layout.millis;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.redis.Request.Read;
import dev.freshet.redis.Request.Run;
import dev.freshet.redis.Request.Shortcut;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.WriteQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.util.JedisClusterCRC16;

/** The store: it turns each step into requests, and their replies into its answer. */
final class Steps implements Store, Queues {
  // A long list goes in chunks, one after another, so that other steps get in between.
  private static final int CHUNK_KEYS = 500;
  private static final int CHUNK_BYTES = 1 << 20;

  final String prefix;
  private final byte[] logName;
  private final LogReader log;
  final Topology topology;
  final Pipelines servers;
  private final Threads threads;
  private final Spare spare;
  private volatile Log.@Nullable Passenger passenger;

  Steps(
      String namespace,
      Topology topology,
      Pipelines servers,
      Threads threads,
      Supplier<Steps> another) {
    this.spare = new Spare(another);
    this.prefix = namespace + ':';
    this.logName = ownName("log");
    this.log = new LogReader(logName);
    this.topology = topology;
    this.servers = servers;
    this.threads = threads;
  }

  @Override
  public List<Entry> fetch(List<Key> keys) {
    List<Entry> entries = entries(send(keys, some -> new Read(names(some))), keys.size());
    entries.replaceAll(Steps::unlessExpired);
    return entries;
  }

  private static Entry unlessExpired(Entry entry) {
    return entry instanceof Entry.Value value && value.timeLeft().isZero() ? Entry.ABSENT : entry;
  }

  @Override
  public List<Entry> lease(List<Claim> claims, long token, Duration ttl) {
    if (claims.size() == 1 && claims.get(0).replacing() == NO_TOKEN) {
      Entry entry = leaseIfMissing(name(claims.get(0).key()), token, ttl);
      if (!entry.equals(Entry.ABSENT)) {
        return List.of(entry);
      }
    }
    Function<List<Claim>, Request> request =
        some -> {
          List<byte[]> names = new ArrayList<>();
          List<byte[]> arguments = new ArrayList<>(List.of(binary(token), millis(ttl)));
          for (Claim claim : some) {
            names.add(name(claim.key()));
            arguments.add(binary(claim.replacing()));
          }
          return new Run(Script.LEASE, names, arguments);
        };
    return entries(send(claims, request), claims.size());
  }

  /**
   * Returns an absent entry if it takes the script, as when the key holds another epoch's state.
   */
  private Entry leaseIfMissing(byte[] name, long token, Duration ttl) {
    Reply reply = run(Shortcut.lease(name, token, ttl));
    Object found = reply.list().get(0);
    return found == null ? new Entry.Leased(token) : unlessExpired(reply.entry(found));
  }

  @Override
  public void fill(List<Fill> fills) {
    Function<List<Fill>, Request> request =
        some -> {
          List<byte[]> names = new ArrayList<>();
          List<byte[]> arguments = new ArrayList<>();
          for (Fill fill : some) {
            names.add(name(fill.key()));
            arguments.add(binary(fill.expected()));
            arguments.add(binary(fill.token()));
            arguments.add(millis(fill.ttl()));
            arguments.add(fill.payload());
          }
          return new Run(Script.FILL, names, arguments);
        };
    chunks(fills, fill -> fill.payload().length).forEach(chunk -> send(chunk, request));
  }

  @Override
  public void note(Key key, byte[] text, Duration ttl) {
    run(Script.NOTE, List.of(key), text, millis(ttl));
  }

  @Override
  public void release(List<Key> keys, long token) {
    run(Script.RELEASE, keys, binary(token));
  }

  @Override
  public void extend(List<Key> keys, long token, Duration ttl) {
    run(Script.EXTEND, withCopies(keys), binary(token), millis(ttl));
  }

  @Override
  public List<Entry> stamp(List<Key> tags, long token, Duration ttl) {
    return entries(run(Script.STAMP, tags, binary(token), millis(ttl)), tags.size());
  }

  @Override
  public void mark(List<Key> keys, long writer, Duration ttl) {
    run(Script.MARK, withCopies(keys), binary(writer), millis(ttl));
  }

  @Override
  public boolean unmark(List<Key> keys, long writer) {
    return run(Script.UNMARK, withCopies(keys), binary(writer)).stream()
        .anyMatch(reply -> isTrue(reply.required()));
  }

  @Override
  public Log.Tail append(List<Key> keys) {
    Log.Tail tail = Log.Tail.MISSING;
    for (List<Key> chunk : chunks(keys)) {
      tail = Layout.tail(runOnLog(Script.APPEND, List.of(), Layout.records(chunk)).required());
    }
    return tail;
  }

  @Override
  public Log.Page sync(Log.Tail from, long token, Duration windowIfNew) {
    return log.sync(from, token, windowIfNew, this::run);
  }

  @Override
  public void carry(Log.Passenger passenger) {
    this.passenger = passenger;
  }

  @Override
  public Log.Tail open(List<Key> keys, long writer, Duration ttl) {
    if (topology.isSharded()) {
      return Store.super.open(keys, writer, ttl);
    }
    Log.Tail tail = Log.Tail.MISSING;
    for (List<Key> chunk : chunks(keys)) {
      Reply reply =
          runOnLog(Script.OPEN, chunk, Layout.records(chunk), binary(writer), millis(ttl));
      tail = Layout.tail(reply.required());
    }
    return tail;
  }

  @Override
  public Closed close(List<Key> keys, long writer) {
    if (topology.isSharded()) {
      return Store.super.close(keys, writer);
    }
    Closed closed = new Closed(false, Log.Tail.MISSING);
    for (List<Key> chunk : chunks(keys)) {
      byte[] closing = Layout.records(chunk.stream().map(Key::closing).toList());
      List<?> answer =
          runOnLog(Script.CLOSE, chunk, Layout.records(chunk), binary(writer), closing).list();
      closed = new Closed(closed.repaired() || isTrue(answer.get(0)), Layout.tail(answer.get(1)));
    }
    return closed;
  }

  @Override
  public void close() {
    spare.close();
    topology.close();
    servers.close();
    threads.close();
  }

  @Override
  public Key copyFor(Key wideTag, Key entry) {
    return topology.isSharded()
        ? WideTags.copyFor(wideTag, JedisClusterCRC16.getSlot(name(entry)))
        : wideTag;
  }

  @Override
  public Optional<String> namespace() {
    return Optional.of(prefix.substring(0, prefix.length() - 1));
  }

  @Override
  public long epochChanges() {
    return servers.epochChanges();
  }

  @Override
  public WriteQueue queue(String name, Confirmation wanted) {
    boolean plain = wanted.equals(Confirmation.NONE);
    return new RedisQueue(
        this, name, plain ? null : new Confirmer(spare.get(), wanted, servers.timeout()));
  }

  @Override
  public List<String> queueNames() {
    return RedisQueue.names(this);
  }

  /** Sends a request, and with it a glance at the log if the node could use one. */
  Reply run(Request request) {
    // In a Cluster the log is seldom on the same server.
    Log.Passenger waiting = topology.isSharded() ? null : passenger;
    Log.Tail from = waiting == null ? null : waiting.board();
    if (waiting == null || from == null) {
      return topology.run(List.of(request)).get(0);
    }
    Log.Page page = null;
    try {
      List<Reply> replies = topology.run(List.of(log.glance(from), request));
      page = log.pageIn(replies.get(0), from);
      return replies.get(1);
    } finally {
      waiting.arrive(page);
    }
  }

  boolean isSharded() {
    return topology.isSharded();
  }

  /** A name that no entry has. */
  byte[] ownName(String name) {
    return (prefix + Key.RESERVED + name).getBytes(UTF_8);
  }

  List<Key> withCopies(List<Key> keys) {
    return topology.isSharded() ? WideTags.withCopies(keys) : keys;
  }

  private List<Reply> run(Script script, List<Key> keys, byte[]... arguments) {
    return send(keys, some -> new Run(script, names(some), List.of(arguments)));
  }

  private Reply runOnLog(Script script, List<Key> keys, byte[]... arguments) {
    List<byte[]> names = names(keys);
    names.add(logName);
    return run(new Run(script, names, List.of(arguments)));
  }

  /**
   * Sends one request for each chunk or, in a Cluster, for each key. Keys seldom share a slot, and
   * a request with several cannot run on either side while their slot migrates.
   */
  private <T> List<Reply> send(List<T> items, Function<List<T>, Request> request) {
    List<Reply> replies = new ArrayList<>(1);
    for (List<T> chunk : chunks(items)) {
      if (topology.isSharded()) {
        replies.addAll(
            topology.run(chunk.stream().map(item -> request.apply(List.of(item))).toList()));
      } else {
        replies.add(run(request.apply(chunk)));
      }
    }
    return replies;
  }

  private static <T> List<List<T>> chunks(List<T> items) {
    return items.size() <= CHUNK_KEYS ? List.of(items) : chunks(items, item -> 0);
  }

  private static <T> List<List<T>> chunks(List<T> items, ToIntFunction<T> bytesOf) {
    List<List<T>> chunks = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int to = 1; to <= items.size(); to++) {
      bytes += bytesOf.applyAsInt(items.get(to - 1));
      if (to == items.size() || to - from == CHUNK_KEYS || bytes >= CHUNK_BYTES) {
        chunks.add(items.subList(from, to));
        from = to;
        bytes = 0;
      }
    }
    return chunks;
  }

  private static List<Entry> entries(List<Reply> replies, int count) {
    List<Entry> entries = new ArrayList<>(count);
    replies.forEach(reply -> reply.addEntriesTo(entries));
    return entries;
  }

  private static boolean isTrue(Object number) {
    return (Long) number != 0;
  }

  List<byte[]> names(List<Key> keys) {
    List<byte[]> names = new ArrayList<>(keys.size() + 1);
    keys.forEach(key -> names.add(name(key)));
    return names;
  }

  private byte[] name(Key key) {
    return (prefix + key.text()).getBytes(UTF_8);
  }
}
