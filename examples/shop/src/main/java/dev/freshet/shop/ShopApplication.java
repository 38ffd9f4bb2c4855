package dev.freshet.shop;

import dev.freshet.Freshet;
import dev.freshet.behind.Counter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.jdbc.CounterColumn;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;

/** Starts the shop. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableCaching
public class ShopApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(ShopApplication.class, arguments);
  }

  // sample: spring-counter
  @Bean
  @DependsOnDatabaseInitialization
  Counter<Long> views(Freshet freshet, DataSource dataSource) {
    CounterColumn<Long> column = CounterColumn.of(dataSource, "product", "id", "views");
    // A crash may lose a few views, so Redis need not log each to disk.
    return freshet.counter("views", Long.class, column, new QueueOptions().acceptLoss());
  }
  // end sample
}
