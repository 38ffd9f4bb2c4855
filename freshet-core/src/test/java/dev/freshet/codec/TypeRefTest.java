package dev.freshet.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class TypeRefTest {
  @Test
  void keepsTypeArguments() {
    assertThat(new TypeRef<List<Long>>() {}.type().getTypeName())
        .isEqualTo("java.util.List<java.lang.Long>");
  }

  @Test
  @SuppressWarnings("rawtypes") // The mistake under test.
  void missingTypeArgumentIsRefusedWithTheFix() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new TypeRef() {})
        .withMessageContaining("new TypeRef<List<Product>>() {}");
  }
}
