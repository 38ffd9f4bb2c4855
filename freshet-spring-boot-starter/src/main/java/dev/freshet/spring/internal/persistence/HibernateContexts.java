package dev.freshet.spring.internal.persistence;

import jakarta.persistence.EntityManager;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.entity.EntityPersister;

/**
 * Looks into Hibernate's persistence contexts. {@code Session.isDirty()} would not do: before
 * Hibernate 7 it cascades, and so may insert rows and run callbacks.
 */
final class HibernateContexts {
  /** A larger context counts as changed, or each miss of a batch job would search all of it. */
  private static final int MAX_SEARCHED = 1_000;

  private HibernateContexts() {}

  static boolean isOne(EntityManager manager) {
    return manager.getDelegate() instanceof SessionImplementor;
  }

  static boolean isEmpty(EntityManager manager) {
    return session(manager).getPersistenceContextInternal().getNumberOfManagedEntities() == 0;
  }

  static boolean mayHoldChanges(EntityManager manager) {
    SessionImplementor session = session(manager);
    PersistenceContext context = session.getPersistenceContextInternal();
    if (context.getNumberOfManagedEntities() > MAX_SEARCHED) {
      return true;
    }
    for (Map.Entry<Object, EntityEntry> held : context.reentrantSafeEntityEntries()) {
      if (isChanged(held.getKey(), held.getValue(), session)) {
        return true;
      }
    }
    var changed = new AtomicBoolean();
    context.forEachCollectionEntry(
        (collection, entry) -> changed.compareAndSet(false, collection.isDirty()), false);
    return changed.get();
  }

  private static boolean isChanged(Object entity, EntityEntry entry, SessionImplementor session) {
    if (entry.getStatus() == Status.READ_ONLY) {
      return false;
    }
    EntityPersister persister = entry.getPersister();
    Object[] loaded = entry.getLoadedState();
    return entry.getStatus() != Status.MANAGED
        || !entry.isExistsInDatabase()
        || loaded == null
        || persister.findDirty(persister.getValues(entity), loaded, entity, session) != null;
  }

  private static SessionImplementor session(EntityManager manager) {
    return (SessionImplementor) manager.getDelegate();
  }
}
