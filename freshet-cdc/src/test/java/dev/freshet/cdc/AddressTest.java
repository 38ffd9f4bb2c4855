package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @Test
  void aUrlIsReadAsItsOwnDriverWould() {
    var postgres = new Address("jdbc:postgresql://db_1/my%20shop?user=a&password=p%26=", Map.of());
    var mariaDb =
        new Address("jdbc:mariadb://[::1]:7/shop?user=a&password=p%26", Map.of("user", "b"));

    assertThat(postgres).hasToString("my shop on db_1:5432");
    assertThat(postgres.parameters).isEqualTo(Map.of("user", "a", "password", "p&="));
    assertThat(mariaDb).hasToString("shop on [::1]:7");
    assertThat(mariaDb.parameters).isEqualTo(Map.of("user", "b", "password", "p%26"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://user:s3cret@localhost/shop",
        "jdbc:h2:mem:shop;password=s3cret",
        "jdbc:postgresql://one,two/shop?user=a&password=s3cret",
        "jdbc:postgresql://localhost/?user=a&password=s3cret",
        "jdbc:postgresql://localhost/shop?password=s3cret",
        "jdbc:postgresql://localhost/shop?user=a&password=s3cret%"
      })
  void aWrongUrlIsRefusedWithoutItsPassword(String url) {
    assertThatThrownBy(() -> new Address(url, Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("URL")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }
}
