package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * One round of asking every Sentinel for the primary. The Sentinels name each other too, so the
 * majority is of all of them even if the URI lists only one.
 */
final class Poll {
  /** The term, Sentinel's config epoch, rises with each failover, even one back to the address. */
  record Primary(HostAndPort address, long term) {}

  private record Vote(String sentinelId, Primary primary, List<HostAndPort> peers) {}

  private final String name;
  private final Pipelines sentinels;
  private final CompletableFuture<Primary> majority = new CompletableFuture<>();
  private final CompletableFuture<Set<HostAndPort>> members = new CompletableFuture<>();

  // Guarded by this. Votes go by id, since one Sentinel may have two addresses.
  private final Map<String, Primary> votes = new HashMap<>();
  private final Set<HostAndPort> asked = new HashSet<>();
  private final Set<HostAndPort> named;
  private int answered;
  private int electorate;
  private @Nullable StoreException worst;

  Poll(String name, List<HostAndPort> seeds, Pipelines sentinels) {
    this.name = name;
    this.sentinels = sentinels;
    this.named = new HashSet<>(seeds);
    this.electorate = named.size();
  }

  /** Completes as soon as a majority agrees, without waiting for the rest. */
  CompletableFuture<Primary> majority() {
    return majority;
  }

  /** Completes, if any Sentinel voted, with those worth asking next time. */
  CompletableFuture<Set<HostAndPort>> members() {
    return members;
  }

  void start(Collection<HostAndPort> known) {
    notYetAsked(known).forEach(this::ask);
  }

  private synchronized List<HostAndPort> notYetAsked(Collection<HostAndPort> candidates) {
    List<HostAndPort> fresh = new ArrayList<>(candidates);
    fresh.removeIf(candidate -> !asked.add(candidate));
    return fresh;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every outcome is counted.
  private void ask(HostAndPort sentinel) {
    List<CompletableFuture<Reply>> replies =
        Stream.of(
                Query.of("SENTINEL", "MYID"),
                Query.of("SENTINEL", "MASTER", name),
                Query.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name),
                Query.of("SENTINEL", "SENTINELS", name))
            .map(query -> sentinels.ask(sentinel, query))
            .toList();
    CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
        .thenApply(unused -> parse(replies.stream().map(CompletableFuture::join).toList()))
        .whenComplete(
            (vote, failure) -> {
              if (failure == null) {
                start(vote.peers());
                count(vote);
              } else {
                note(Failures.unwrap(failure));
              }
              finishIfLast();
            });
  }

  private synchronized void count(Vote vote) {
    votes.put(vote.sentinelId(), vote.primary());
    named.addAll(vote.peers());
    electorate = Math.max(electorate, 1 + vote.peers().size());
    if (Collections.frequency(votes.values(), vote.primary()) > electorate / 2) {
      majority.complete(vote.primary());
    }
  }

  private synchronized void note(StoreException failure) {
    if (worst == null || failure.kind().compareTo(worst.kind()) > 0) {
      worst = failure;
    }
  }

  private synchronized void finishIfLast() {
    if (++answered < asked.size()) {
      return;
    }
    if (!votes.isEmpty()) {
      members.complete(Set.copyOf(named));
    }
    if (!majority.isDone()) {
      String message = "No majority of the " + electorate + " Sentinels names a primary of " + name;
      majority.completeExceptionally(
          worst == null
              ? Failures.unavailable(message)
              : new StoreException(worst.kind(), message + ". " + worst.getMessage(), worst));
    }
  }

  private static Vote parse(List<Reply> replies) {
    // Unlike SENTINEL MASTER, this names the new primary as soon as it has been promoted.
    List<?> address = replies.get(2).list();
    Primary primary =
        new Primary(
            address(Layout.text(address.get(0)), Layout.text(address.get(1))),
            Long.parseLong(field(replies.get(1).list(), "config-epoch")));
    List<HostAndPort> peers =
        replies.get(3).list().stream()
            .map(peer -> address(field((List<?>) peer, "ip"), field((List<?>) peer, "port")))
            .toList();
    return new Vote(Layout.text(replies.get(0).value()), primary, peers);
  }

  private static HostAndPort address(String host, String port) {
    return new HostAndPort(host, Integer.parseInt(port));
  }

  private static String field(List<?> pairs, String field) {
    for (int i = 0; i < pairs.size(); i += 2) {
      if (Layout.text(pairs.get(i)).equals(field)) {
        return Layout.text(pairs.get(i + 1));
      }
    }
    throw Failures.misconfigured("A Sentinel leaves \"" + field + "\" out of its answer");
  }
}
