package dev.freshet.spring;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.freshet.servers.RedisServer;
import dev.freshet.spring.autoconfigure.FreshetAutoConfiguration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Starts applications, always with a private Redis so that none can fall back on a default one. */
public final class Apps {
  public static final RedisServer REDIS = RedisServer.start();

  /** What Freshet has logged. */
  public static final List<String> LOG = new CopyOnWriteArrayList<>();

  private Apps() {}

  /** Freshet and caching alone, which starts quickly. */
  @EnableCaching
  @ImportAutoConfiguration(FreshetAutoConfiguration.class)
  public static class Bare {}

  public static ConfigurableApplicationContext start(List<Class<?>> sources, String... properties) {
    return new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
        .web(WebApplicationType.NONE)
        .logStartupInfo(false)
        .initializers(context -> captureLog())
        .properties(
            "spring.main.banner-mode=off",
            "spring.data.redis.host=127.0.0.1",
            "spring.data.redis.port=" + REDIS.port(),
            "spring.cache.redis.key-prefix=" + UUID.randomUUID())
        .properties(properties)
        .run();
  }

  private static void captureLog() {
    var appender =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            LOG.add(event.getFormattedMessage());
          }
        };
    appender.start();
    var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.freshet");
    logger.detachAndStopAllAppenders();
    logger.addAppender(appender);
  }

  /** Runs the task on a new thread, a virtual one if the applications use those. */
  public static <T> Future<T> inBackground(Callable<T> task) {
    var executor = new SimpleAsyncTaskExecutor();
    executor.setVirtualThreads(Boolean.getBoolean("spring.threads.virtual.enabled"));
    return executor.submit(task);
  }

  public static <T> T elsewhere(Callable<T> task) {
    try {
      return inBackground(task).get(20, TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }
}
