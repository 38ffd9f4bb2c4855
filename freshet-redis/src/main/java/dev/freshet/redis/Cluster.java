package dev.freshet.redis;

import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Sends requests to their shards side by side, and follows redirects. A redirected request has not
 * run, so sending it on is not sending it twice.
 */
final class Cluster implements Topology {
  /** The first try, a MOVED and an ASK. After that, the nodes need time to agree. */
  private static final int PROMPT_ROUNDS = 3;

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final Pipelines pipelines;
  private final Shards shards;

  Cluster(List<HostAndPort> seeds, SlotMap slots, Pipelines pipelines, Threads threads) {
    this.pipelines = pipelines;
    this.shards = new Shards(seeds, slots, pipelines, threads);
  }

  /** Whether a reply says that the request did not run, but may elsewhere or later. */
  static boolean isRedirect(@Nullable Object reply) {
    return reply instanceof JedisRedirectionException
        || (reply instanceof JedisDataException error
            && String.valueOf(error.getMessage()).startsWith("TRYAGAIN"));
  }

  @Override
  public boolean isSharded() {
    return true;
  }

  @Override
  public List<HostAndPort> primaries() {
    return shards.primaries();
  }

  private record Hop(int index, HostAndPort node, Call call) {}

  @Override
  public List<Reply> run(List<? extends Request> requests) {
    try {
      if (requests.get(0).servesReaders()) {
        shards.requireAllUp();
      }
      return route(requests);
    } catch (StoreException e) {
      shards.waitUntilOthersKnow();
      throw e;
    }
  }

  private List<Reply> route(List<? extends Request> requests) {
    Reply[] replies = new Reply[requests.size()];
    List<Hop> hops = new ArrayList<>(replies.length);
    for (int i = 0; i < replies.length; i++) {
      hops.add(toOwner(i, requests.get(i)));
    }
    long start = System.nanoTime();
    for (int round = 0; !hops.isEmpty(); round++) {
      if (round >= PROMPT_ROUNDS) {
        if (System.nanoTime() - start > pipelines.timeout().toNanos()) {
          throw Failures.unavailable("The Cluster's nodes do not agree on who owns a slot");
        }
        Threads.sleep(PAUSE_NANOS);
      }
      hops = exchange(hops, replies);
    }
    return Arrays.asList(replies);
  }

  /** Fills in the replies that are final, and returns the next hops of the rest. */
  private List<Hop> exchange(List<Hop> hops, Reply[] replies) {
    List<CompletableFuture<Reply>> sent = new ArrayList<>(hops.size());
    for (Hop hop : hops) {
      sent.add(send(hop, hops.size() == 1));
    }
    List<Hop> next = new ArrayList<>();
    StoreException failure = null;
    for (int i = 0; i < hops.size(); i++) {
      Hop hop = hops.get(i);
      try {
        Reply reply = Failures.await(sent.get(i));
        shards.heard(reply.server());
        if (isRedirect(reply.value())) {
          next.add(follow(hop, reply.required()));
        } else {
          replies[hop.index()] = reply;
        }
      } catch (StoreException e) {
        shards.failed(hop.node(), e);
        // Some trouble may pass, but the step fails for the worst.
        failure = failure == null || e.kind().compareTo(failure.kind()) > 0 ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return next;
  }

  private CompletableFuture<Reply> send(Hop hop, boolean isAlone) {
    StoreException down = shards.whyDown(hop.node());
    if (down != null) {
      return CompletableFuture.failedFuture(down);
    }
    Pipeline pipeline = pipelines.to(hop.node());
    if (isAlone) {
      pipeline.sendFromHere(List.of(hop.call()));
    } else {
      pipeline.send(hop.call());
    }
    return hop.call().reply();
  }

  private Hop follow(Hop hop, Object error) {
    Request request = hop.call().request();
    if (!(error instanceof JedisRedirectionException redirect)) {
      return toOwner(hop.index(), request);
    }
    HostAndPort named = redirect.getTargetNode();
    HostAndPort target = SlotMap.address(hop.node(), named.getHost(), named.getPort());
    boolean asking = redirect instanceof JedisAskDataException;
    if (!asking) {
      shards.moved(redirect.getSlot(), target);
    }
    return new Hop(hop.index(), target, asking ? Call.afterAsk(request) : Call.of(request));
  }

  private Hop toOwner(int index, Request request) {
    int slot = JedisClusterCRC16.getSlot(request.keys().get(0));
    return new Hop(index, shards.owner(slot), Call.of(request));
  }
}
