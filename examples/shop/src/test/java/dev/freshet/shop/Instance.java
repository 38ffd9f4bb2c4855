package dev.freshet.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A running shop, spoken to over HTTP. */
final class Instance implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final ConfigurableApplicationContext context;
  private final String address;

  /** Always given a Redis, since the tests' Spring Data Redis would otherwise look for one. */
  Instance(RedisServer redis, List<Class<?>> extras, String... settings) {
    context =
        new SpringApplicationBuilder(ShopApplication.class)
            .sources(extras.toArray(Class<?>[]::new))
            .properties(
                "server.port=0",
                "server.shutdown=immediate",
                "spring.data.redis.url=" + redis.uri(),
                "spring.data.redis.repositories.enabled=false")
            .properties(settings)
            .run();
    address = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
  }

  HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Duration.ofSeconds(30))
            .build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString());
  }

  String ok(String method, String path) throws IOException, InterruptedException {
    HttpResponse<String> response = send(method, path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return response.body();
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  @Override
  public void close() {
    context.close();
  }
}
