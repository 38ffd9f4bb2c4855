package dev.freshet.redis;

import static dev.freshet.redis.Layout.binary;
import static dev.freshet.redis.Layout.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.freshet.redis.Request.Run;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.WriteQueue;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol;

/** One queue: nine keys in one slot, and a script for each step. */
final class RedisQueue implements WriteQueue {
  /** In the order that items.lua expects. */
  private static final List<String> PARTS =
      List.of(
          "head", "items", "waiting", "retrying", "held", "dead", "batch", "reasons", "flushers");

  private static final int ENTRIES_PER_FIND = 500;

  private final Steps store;
  private final String name;
  private final List<byte[]> keys;
  private final @Nullable Confirmer confirmer;

  RedisQueue(Steps store, String name, @Nullable Confirmer confirmer) {
    this.store = store;
    this.name = name;
    this.confirmer = confirmer;
    this.keys = PARTS.stream().map(part -> store.ownName("queue:{" + name + "}:" + part)).toList();
  }

  static List<String> names(Steps store) {
    return onNames(store, List.of()).list().stream().map(Layout::text).sorted().toList();
  }

  @Override
  public void register() {
    onNames(store, List.of(bytes(name)));
  }

  private static Reply onNames(Steps store, List<byte[]> arguments) {
    return store.run(new Run(Script.QUEUE_NAMES, List.of(store.ownName("queues")), arguments));
  }

  @Override
  public List<String> risks() {
    String info = text(run(Script.QUEUE_SETTINGS, Stream.of()).required());
    return Risks.in(info, confirmer != null && confirmer.needsWaitAof());
  }

  @Override
  public boolean invalidates() {
    return !store.isSharded();
  }

  @Override
  public Receipt enqueue(List<Change> changes, long capacity, long deadline, boolean invalidate) {
    List<Key> entries = invalidate ? changes.stream().map(Change::entry).toList() : List.of();
    List<byte[]> arguments = new ArrayList<>(4 + 3 * changes.size());
    arguments.addAll(
        List.of(
            number(entries.size()), Layout.records(entries), number(capacity), number(deadline)));
    for (Change change : changes) {
      arguments.add(bytes(change.entry().text()));
      arguments.add(change.payload());
      arguments.add(number(change.delta()));
    }
    Confirmer.Answer answer =
        confirmed(new Run(Script.QUEUE_ENQUEUE, keysWith(entries), arguments));
    List<?> receipt = answer.value();
    Admission admission = Admission.valueOf(text(receipt.get(0)));
    Log.Tail log = receipt.size() > 3 ? Layout.tail(receipt.get(3)) : null;
    return new Receipt(
        admission == Admission.QUEUED && !answer.confirmed() ? Admission.UNCONFIRMED : admission,
        (Long) receipt.get(1),
        (Long) receipt.get(2),
        log);
  }

  @Override
  public Found find(List<Key> entries) {
    Map<Key, Item> items = new HashMap<>();
    long lastBatch = 0;
    for (int from = 0; from < entries.size(); ) {
      List<Key> some = entries.subList(from, Math.min(from + ENTRIES_PER_FIND, entries.size()));
      List<?> answer = run(Script.QUEUE_FIND, texts(some)).list();
      lastBatch = (Long) answer.get(0);
      items(answer.get(1)).forEach(item -> items.put(item.entry(), item));
      from += Math.toIntExact((Long) answer.get(2));
    }
    return new Found(lastBatch, items);
  }

  @Override
  public Status status() {
    long[] fields =
        run(Script.QUEUE_STATUS, Stream.of()).list().stream().mapToLong(Long.class::cast).toArray();
    long oldest = fields[5] < 0 ? Long.MAX_VALUE : fields[5];
    return new Status(
        fields[0],
        fields[1],
        fields[2],
        fields[3],
        fields[4],
        oldest,
        fields[6] != 0,
        fields[7] != 0);
  }

  @Override
  public Set<Long> attend(long format, long turn, Duration life) {
    return attend(format, turn, life, life);
  }

  @Override
  public Set<Long> attend(long format, long turn, Duration life, Duration stay) {
    return run(
            Script.QUEUE_ATTEND,
            Stream.of(binary(format), binary(turn), micros(life), micros(stay)))
        .list()
        .stream()
        .map(found -> ByteBuffer.wrap((byte[]) found).getLong())
        .collect(toUnmodifiableSet());
  }

  @Override
  public WriteQueue.Batch take(Turn turn) {
    Run take =
        request(
            Script.QUEUE_TAKE,
            Stream.of(
                binary(turn.id()),
                micros(turn.life()),
                number(turn.limit()),
                number(turn.floor()),
                number(turn.resume() ? 1 : 0),
                micros(turn.hold()),
                number(turn.lineFirst() ? 1 : 0)));
    // A batch that a failover forgot would have its deltas added again under another number,
    // or its rows not held against a flusher that no fence stops.
    boolean mustLast = turn.resume() || !turn.hold().isZero();
    Confirmer.Answer answer = mustLast ? confirmed(take) : plain(take);
    return new WriteQueue.Batch(
        (Long) answer.value().get(0),
        answer.confirmed() ? items(answer.value().get(1)) : List.of(),
        (Long) answer.value().get(2) != 0);
  }

  @Override
  public Log.@Nullable Tail settle(long turn, List<Verdict> verdicts, boolean invalidate) {
    List<Key> entries =
        verdicts.stream()
            .filter(v -> invalidate && v.fate() == Fate.WRITTEN)
            .map(Verdict::entry)
            .toList();
    Stream<byte[]> each =
        verdicts.stream()
            .flatMap(
                verdict ->
                    Stream.of(
                        bytes(verdict.entry().text()),
                        bytes(verdict.fate().name()),
                        micros(verdict.delay()),
                        bytes(verdict.reason())));
    Stream<byte[]> first = Stream.of(number(entries.size()), Layout.records(entries), binary(turn));
    List<byte[]> arguments = Stream.concat(first, each).toList();
    Object log = store.run(new Run(Script.QUEUE_SETTLE, keysWith(entries), arguments)).value();
    return log == null ? null : Layout.tail(log);
  }

  @Override
  public void abandon(long turn) {
    settle(turn, List.of(), false);
  }

  @Override
  public List<Item> list(State state, int offset, int limit) {
    byte[] initial = bytes(state.name().substring(0, 1));
    return items(run(Script.QUEUE_LIST, Stream.of(initial, number(offset), number(limit))).list());
  }

  @Override
  public int replay(List<Key> entries) {
    return Math.toIntExact((Long) run(Script.QUEUE_REPLAY, texts(entries)).required());
  }

  @Override
  public boolean discard(Key entry) {
    return (Long) run(Script.QUEUE_DISCARD, texts(List.of(entry))).required() != 0;
  }

  /** The keys of a step that also invalidates these entries, if there are any. */
  private List<byte[]> keysWith(List<Key> entries) {
    List<byte[]> names = store.names(entries);
    names.addAll(keys);
    if (!entries.isEmpty()) {
      names.add(store.ownName("log"));
    }
    return names;
  }

  private Confirmer.Answer confirmed(Run request) {
    return confirmer == null ? plain(request) : confirmer.run(request);
  }

  private Confirmer.Answer plain(Run request) {
    return new Confirmer.Answer(store.run(request).list(), true);
  }

  private Reply run(Script script, Stream<byte[]> arguments) {
    return store.run(request(script, arguments));
  }

  private Run request(Script script, Stream<byte[]> arguments) {
    return new Run(script, keys, Stream.concat(Stream.of(number(0)), arguments).toList());
  }

  private static List<Item> items(Object shown) {
    return ((List<?>) shown).stream().map(fields -> item((List<?>) fields)).toList();
  }

  private static Item item(List<?> fields) {
    return new Item(
        new Key(text(fields.get(0))),
        (byte[]) fields.get(1),
        (Long) fields.get(2),
        (Long) fields.get(3),
        Math.toIntExact((Long) fields.get(4)),
        text(fields.get(5)));
  }

  private static Stream<byte[]> texts(List<Key> entries) {
    return entries.stream().map(entry -> bytes(entry.text()));
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static byte[] number(long number) {
    return Protocol.toByteArray(number);
  }

  private static byte[] micros(Duration time) {
    return number(MICROSECONDS.convert(time));
  }
}
