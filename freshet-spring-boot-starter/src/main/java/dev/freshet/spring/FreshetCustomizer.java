package dev.freshet.spring;

import dev.freshet.FreshetBuilder;

/** A bean that sets options which have no property, such as listeners, after those that do. */
@FunctionalInterface
public interface FreshetCustomizer {
  /** Changes the builder of the application's {@code Freshet} bean. */
  void customize(FreshetBuilder builder);
}
