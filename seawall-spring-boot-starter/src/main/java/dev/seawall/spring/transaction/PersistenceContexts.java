package dev.seawall.spring.transaction;

import static org.springframework.transaction.support.TransactionSynchronizationManager.getResourceMap;

import jakarta.persistence.EntityManager;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.stat.SessionStatistics;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.util.ClassUtils;

/**
 * Looks into the JPA persistence contexts that are bound to the calling thread. One that has
 * entities answers from them, however old they are, so it is a snapshot as a transaction's is.
 */
final class PersistenceContexts {
  /** What they hold, from least to most. */
  enum Holding {
    NOTHING,
    CONNECTION,
    /** Also said of a context that cannot be looked into. */
    ENTITIES
  }

  private static final boolean JPA =
      isPresent("jakarta.persistence.EntityManager")
          && isPresent("org.springframework.orm.jpa.EntityManagerHolder");
  private static final boolean HIBERNATE = isPresent("org.hibernate.Session");

  private PersistenceContexts() {}

  private static boolean isPresent(String name) {
    return ClassUtils.isPresent(name, PersistenceContexts.class.getClassLoader());
  }

  static Holding holding() {
    Holding most = Holding.NOTHING;
    if (JPA) {
      for (Object resource : getResourceMap().values()) {
        Holding one = Jpa.holding(resource);
        most = one.compareTo(most) > 0 ? one : most;
      }
    }
    return most;
  }

  /** A class of its own, so that it is loaded only where JPA is. */
  private static final class Jpa {
    static Holding holding(Object resource) {
      if (!(resource instanceof EntityManagerHolder holder)) {
        return Holding.NOTHING;
      }
      Object provider;
      try {
        EntityManager context = holder.getEntityManager();
        provider = context.getDelegate();
      } catch (IllegalStateException closedOrStateless) {
        return Holding.NOTHING;
      }
      if (!HIBERNATE || !(provider instanceof SessionImplementor session)) {
        return Holding.ENTITIES;
      }
      SessionStatistics content = session.getStatistics();
      if (content.getEntityCount() > 0 || content.getCollectionCount() > 0) {
        return Holding.ENTITIES;
      }
      return session.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected()
          ? Holding.CONNECTION
          : Holding.NOTHING;
    }
  }
}
