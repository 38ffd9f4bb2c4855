package dev.freshet.spring.internal.persistence;

import dev.freshet.codec.KnownSubtypes;
import java.util.List;
import java.util.Map;
import org.springframework.util.ClassUtils;

/** Lets values hold Spring Data's pages and slices. By name, since Spring Data is optional. */
public final class SpringDataSubtypes implements KnownSubtypes {
  private static final String PACKAGE = "org.springframework.data.domain.";
  private static final Map<String, List<String>> SUBTYPES =
      Map.of(
          PACKAGE + "Page", List.of("PageImpl"),
          PACKAGE + "Slice", List.of("PageImpl", "SliceImpl"),
          PACKAGE + "Pageable", List.of("PageRequest", "Unpaged"));

  @Override
  public List<Class<?>> of(Class<?> declared) {
    return SUBTYPES.getOrDefault(declared.getName(), List.of()).stream()
        .<Class<?>>map(
            name -> ClassUtils.resolveClassName(PACKAGE + name, declared.getClassLoader()))
        .toList();
  }
}
