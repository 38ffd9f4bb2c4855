package dev.freshet.spring.autoconfigure;

import dev.freshet.Freshet;
import javax.sql.DataSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.dao.support.PersistenceExceptionTranslator;

/**
 * Closes Freshet before the pools and JPA, which its last flush of queued writes needs. Spring
 * would close it after them, since it is created first.
 */
final class ShutdownOrder implements BeanPostProcessor {
  private final ConfigurableListableBeanFactory beans;

  ShutdownOrder(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    // JPA's factory beans are known by these interfaces, which need no JPA on the class path.
    boolean jpa = bean instanceof FactoryBean<?> && bean instanceof PersistenceExceptionTranslator;
    if (jpa || bean instanceof DataSource) {
      for (String freshet : beans.getBeanNamesForType(Freshet.class, false, false)) {
        beans.registerDependentBean(name, freshet);
      }
    }
    return bean;
  }
}
