package dev.freshet.spring.autoconfigure;

import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.FreshetDataSource;
import dev.freshet.jdbc.ReplicaDataSource;
import dev.freshet.spring.autoconfigure.FreshetProperties.Jdbc;
import dev.freshet.spring.autoconfigure.FreshetProperties.Outbox;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import java.lang.reflect.Modifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/**
 * Wraps the application's connection pools. A pool is replaced by a proxy of its own class, so it
 * can still be injected, measured and unwrapped as what it was.
 */
final class DataSourceWrapper implements BeanPostProcessor, SmartInitializingSingleton, Ordered {
  private static final boolean SPRING_JDBC =
      ClassUtils.isPresent(
          "org.springframework.jdbc.datasource.DelegatingDataSource",
          DataSourceWrapper.class.getClassLoader());

  /** Marks the proxies. */
  public interface Wrapped {}

  private final BeanFactory beans;
  private final List<Pool> awaitingOutbox = new ArrayList<>();
  private final IdentityHashMap<DataSource, DataSource> proxies = new IdentityHashMap<>();
  private boolean started;

  DataSourceWrapper(BeanFactory beans) {
    this.beans = beans;
  }

  /** Before wrappers that log or trace, which should see what the application sees. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    return bean instanceof DataSource source && !options().exclude().contains(name)
        ? wrap(source, name)
        : bean;
  }

  private Jdbc options() {
    return beans.getBean(FreshetProperties.class).jdbc();
  }

  private DataSource wrap(DataSource source, String name) {
    beans.getBean(SpringTransactions.class).noteWrappedDataSource();
    if (source instanceof Wrapped
        || (SPRING_JDBC && SpringDataSources.wrapTargets(source, target -> wrap(target, name)))) {
      return source;
    } else if (source instanceof FreshetDataSource
        || source instanceof ReplicaDataSource
        || wrapsOne(source)) {
      return source;
    }
    var pool = new Pool(beans.getBean(Freshet.class), source, name, options());
    synchronized (this) {
      DataSource known = proxies.get(source);
      if (known != null) {
        return known;
      }
      proxies.put(source, pool.proxy);
      if (!started) {
        awaitingOutbox.add(pool);
        return pool.proxy;
      }
    }
    pool.openOutbox();
    return pool.proxy;
  }

  private static boolean wrapsOne(DataSource source) {
    try {
      return source.isWrapperFor(FreshetDataSource.class);
    } catch (SQLException | RuntimeException e) {
      return false; // Some pools cannot say before they have started.
    }
  }

  /** Only now, because Flyway refuses a new schema that already has a table. */
  @Override
  public void afterSingletonsInstantiated() {
    List<Pool> pools;
    synchronized (this) {
      started = true;
      pools = List.copyOf(awaitingOutbox);
      awaitingOutbox.clear();
    }
    pools.forEach(Pool::openOutbox);
  }

  private static final class Pool implements MethodInterceptor {
    final DataSource proxy;
    private final Freshet freshet;
    private final DataSource target;
    private final String name;
    private final Jdbc options;
    private volatile FreshetDataSource watched;

    Pool(Freshet freshet, DataSource target, String name, Jdbc options) {
      this.freshet = freshet;
      this.target = target;
      this.name = name;
      this.options = options;
      this.watched = builder(freshet, target, options).withoutOutbox().build();
      var factory = new ProxyFactory(target);
      factory.setProxyTargetClass(!Modifier.isFinal(target.getClass().getModifiers()));
      factory.addInterface(Wrapped.class);
      factory.addAdvice(this);
      this.proxy = (DataSource) factory.getProxy(Wrapped.class.getClassLoader());
    }

    private static FreshetDataSource.Builder builder(
        Freshet freshet, DataSource target, Jdbc options) {
      FreshetDataSource.Builder builder = FreshetDataSource.builder(freshet, target);
      options
          .readOnlyFunctions()
          .forEach(
              function ->
                  Setting.apply(
                      "freshet.jdbc.read-only-functions", function, builder::readOnlyFunctions));
      return builder;
    }

    void openOutbox() {
      if (options.outbox() == Outbox.NEVER || options.noOutbox().contains(name)) {
        return;
      }
      FreshetDataSource.Builder builder = builder(freshet, target, options);
      Setting.apply("freshet.jdbc.outbox-table", options.outboxTable(), builder::outboxTable);
      try {
        watched =
            (options.outbox() == Outbox.EVERY_WRITE ? builder.outboxOnEveryWrite() : builder)
                .build();
      } catch (FreshetException e) {
        throw new IllegalStateException(
            "The DataSource '%s' cannot have an outbox. If no cached data is written through it, list it in freshet.jdbc.no-outbox. %s"
                .formatted(name, e.getMessage()),
            e);
      }
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
      Object[] arguments = call.getArguments();
      String method = call.getMethod().getName();
      if (method.equals("getConnection") && arguments.length == 0) {
        return watched.getConnection();
      } else if (method.equals("getConnection") && arguments.length == 2) {
        return watched.getConnection((String) arguments[0], (String) arguments[1]);
      } else if (method.equals("isWrapperFor") && arguments[0] == FreshetDataSource.class) {
        return true;
      } else if (method.equals("unwrap") && arguments[0] == FreshetDataSource.class) {
        return watched;
      }
      return call.proceed();
    }
  }
}
