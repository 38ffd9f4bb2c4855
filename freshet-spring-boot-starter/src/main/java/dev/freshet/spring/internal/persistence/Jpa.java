package dev.freshet.spring.internal.persistence;

import dev.freshet.Integration;
import dev.freshet.internal.transaction.View;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.metamodel.EntityType;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Notes on each entity manager when it was opened. With open-in-view that is long before the
 * transaction in which a loader is handed one of its entities.
 */
public final class Jpa implements Orm, BeanPostProcessor {
  private static final String OPENED = "dev.freshet.opened";
  private static final boolean HIBERNATE =
      ClassUtils.isPresent("org.hibernate.Session", Jpa.class.getClassLoader());

  /** Hibernate keeps only serializable properties. */
  private record Opened(long position, long since) implements Serializable {}

  private final Supplier<Integration> hooks;
  private final List<AbstractEntityManagerFactoryBean> factories = new CopyOnWriteArrayList<>();

  public Jpa(Supplier<Integration> hooks) {
    this.hooks = hooks;
  }

  @Override
  @SuppressWarnings("unchecked") // The type of the field, which has a setter but no getter.
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      Integration node = hooks.get();
      Consumer<EntityManager> note =
          manager -> {
            View now = node.viewFromNow();
            manager.setProperty(OPENED, new Opened(now.position(), now.since()));
          };
      Object own = new DirectFieldAccessor(factory).getPropertyValue("entityManagerInitializer");
      factory.setEntityManagerInitializer(
          own == null ? note : note.andThen((Consumer<EntityManager>) own));
      factories.add(factory);
    }
    return bean;
  }

  @Override
  public boolean isEntity(Class<?> type) {
    return type.isAnnotationPresent(Entity.class)
        || factories.stream()
            .flatMap(f -> f.getNativeEntityManagerFactory().getMetamodel().getEntities().stream())
            .map(EntityType::getJavaType)
            .anyMatch(type::equals);
  }

  @Override
  public boolean outlivesCalls() {
    return TransactionSynchronizationManager.isSynchronizationActive()
        || bound().findAny().isPresent();
  }

  @Override
  public @Nullable View oldestView() {
    return bound()
        .filter(manager -> !isHibernate(manager) || !HibernateContexts.isEmpty(manager))
        .map(Jpa::view)
        .min(Comparator.comparingLong(View::since))
        .orElse(null);
  }

  private static View view(EntityManager manager) {
    return manager.getProperties().get(OPENED) instanceof Opened opened
        ? new View(opened.position(), opened.since())
        : View.UNKNOWN;
  }

  @Override
  public boolean mayHoldChanges() {
    return bound()
        .anyMatch(
            manager ->
                isHibernate(manager)
                    ? HibernateContexts.mayHoldChanges(manager)
                    : SpringTransactions.isActive()
                        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly());
  }

  private static boolean isHibernate(EntityManager manager) {
    return HIBERNATE && HibernateContexts.isOne(manager);
  }

  private static Stream<EntityManager> bound() {
    return TransactionSynchronizationManager.getResourceMap().values().stream()
        .filter(EntityManagerHolder.class::isInstance)
        .map(holder -> ((EntityManagerHolder) holder).getEntityManager())
        .filter(EntityManager::isOpen);
  }
}
