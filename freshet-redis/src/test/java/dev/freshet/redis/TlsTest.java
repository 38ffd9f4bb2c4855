package dev.freshet.redis;

import static dev.freshet.redis.Stores.KEY;
import static dev.freshet.redis.Stores.failure;
import static dev.freshet.redis.Stores.put;
import static dev.freshet.spi.StoreException.Kind.MISCONFIGURED;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.servers.Certificate;
import dev.freshet.servers.RedisServer;
import dev.freshet.spi.Store;
import java.io.IOException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TlsTest {
  @AutoClose private static final Certificate CERTIFICATE = Certificate.create();
  @AutoClose private final RedisServer redis = RedisServer.start();
  private int port;
  private String uri;

  @BeforeEach
  void serveTls() throws IOException {
    port = CERTIFICATE.serveOn(redis);
    uri = "rediss://localhost:" + port;
  }

  @Test
  void aNodeCachesOverTls() {
    SSLContext sslContext = CERTIFICATE.trusting();
    // sample: redis-tls
    Store store = RedisStore.builder(uri).sslContext(sslContext).namespace("shop").build();
    Freshet freshet = Freshet.builder().store(store).namespace("shop").build();
    // end sample
    try (freshet) {
      Cache<Long, String> names = freshet.cache("name", Long.class, String.class).build(id -> "a");
      assertThat(names.get(1L)).isEqualTo("a");
      assertThat(redis.command("KEYS", "shop:*")).contains("shop:name:1");
    }
  }

  @Test
  void refusesACertificateThatIsNotTrusted() {
    try (Store store = Stores.open(uri)) {
      assertThat(failure(MISCONFIGURED, () -> store.fetch(KEY)))
          .hasMessageContainingAll("TLS with Redis at localhost", "certification path");
    }
  }

  @Test
  void refusesACertificateForAnotherHost() {
    try (Store store = open("rediss://127.0.0.1:" + port, CERTIFICATE.trusting())) {
      assertThat(failure(MISCONFIGURED, () -> store.fetch(KEY)))
          .hasMessageContaining("No subject alternative names matching IP address 127.0.0.1");
    }
  }

  @Test
  void presentsAClientCertificateOrSaysThatOneIsNeeded() {
    redis.command("CONFIG", "SET", "tls-auth-clients", "yes");
    try (Store with = open(uri, CERTIFICATE.presenting());
        Store without = open(uri, CERTIFICATE.trusting())) {
      put(with, KEY);
      assertThat(failure(MISCONFIGURED, () -> without.fetch(KEY)))
          .hasMessageContaining("client certificates");
    }
  }

  @Test
  void aHungServerIsAnOutageAndNoFaultOfTheCertificate() {
    try (Store store = open(uri, CERTIFICATE.trusting())) {
      put(store, KEY);
      redis.pause();
      failure(UNAVAILABLE, () -> Stores.fill(store, KEY, 1, 32 << 20));
      failure(UNAVAILABLE, () -> store.fetch(KEY));
    }
  }

  @Test
  void findsAClusterByTheNamesThatItAnnounces() throws IOException {
    try (RedisServer node =
        RedisServer.start(
            "--cluster-enabled yes --cluster-announce-hostname localhost --cluster-preferred-endpoint-type hostname"
                .split(" "))) {
      int tlsPort = CERTIFICATE.serveOn(node);
      node.command(
          "CONFIG", "SET", "tls-cluster", "yes", "cluster-announce-tls-port", "" + tlsPort);
      node.command("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
      try (Store store = open("rediss://localhost:" + tlsPort, CERTIFICATE.trusting())) {
        Stores.eventually().untilAsserted(() -> put(store, Stores.keys(10)));
      }
    }
  }

  private static Store open(String uri, SSLContext context) {
    return RedisStore.builder(uri).sslContext(context).timeout(Duration.ofMillis(500)).build();
  }
}
