package dev.freshet.spring.internal.advice;

import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.config.CacheManagementConfigUtils;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.transaction.config.TransactionManagementConfigUtils;

/**
 * Puts Freshet's advice in place of the one that {@code @EnableCaching} defines, and orders it: the
 * cache outside the transaction, so that a hit opens none, and {@link InnerAdvice} inside.
 */
public final class AdviceInstaller implements BeanDefinitionRegistryPostProcessor {
  private static final String TRANSACTIONS =
      TransactionManagementConfigUtils.TRANSACTION_ADVISOR_BEAN_NAME;

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    if (!registry.containsBeanDefinition(CacheManagementConfigUtils.CACHE_ADVISOR_BEAN_NAME)) {
      return;
    }
    // Advisors of equal order run as registered. Changing the cache's order instead could take it
    // outside a security check.
    if (registry.containsBeanDefinition(TRANSACTIONS)) {
      BeanDefinition advisor = registry.getBeanDefinition(TRANSACTIONS);
      registry.removeBeanDefinition(TRANSACTIONS);
      registry.registerBeanDefinition(TRANSACTIONS, advisor);
    }
    registry.registerBeanDefinition(
        InnerAdvice.class.getName(),
        BeanDefinitionBuilder.rootBeanDefinition(BeanFactoryCacheOperationSourceAdvisor.class)
            .addPropertyReference("cacheOperationSource", "cacheOperationSource")
            .addPropertyValue("advice", new InnerAdvice())
            .setRole(BeanDefinition.ROLE_INFRASTRUCTURE)
            .getBeanDefinition());
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    // Added by hand, because advisors are created while post-processor beans still are.
    beans.addBeanPostProcessor(
        new BeanPostProcessor() {
          @Override
          public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean.getClass() == AnnotationCacheOperationSource.class) {
              return new Operations((CacheOperationSource) bean);
            }
            return bean.getClass() == CacheInterceptor.class
                ? new FreshetInterceptor((CacheInterceptor) bean, beans)
                : bean;
          }
        });
  }
}
