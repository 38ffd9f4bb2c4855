package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.assertRefused;
import static dev.freshet.internal.value.Values.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.codec.Codec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CodecTest {
  // sample: json-codec
  record JsonCodec<V>(ObjectMapper mapper, Class<V> type) implements Codec<V> {
    @Override
    public byte[] encode(V value) throws IOException {
      return mapper.writeValueAsBytes(value);
    }

    @Override
    public V decode(byte[] bytes) throws IOException {
      return mapper.readValue(bytes, type);
    }
  }

  // end sample

  private static final ObjectMapper MAPPER = new ObjectMapper();

  private static <V> ValueFormat<V> json(Class<V> type) {
    return ValueFormat.of(type, new JsonCodec<>(MAPPER, type), null);
  }

  record User(List<String> roles, Map<String, Object> extras, @JsonIgnore String password) {}

  @Test
  void codecMaySwapAnUnmodifiableListForAModifiableOne() throws Exception {
    User user = new User(List.of("admin"), Map.of("age", 7), null);

    Frozen<User> frozen = stored(json(User.class), user);

    assertThat(frozen.take()).isEqualTo(user);
    assertThat(frozen.shared()).isNull();
  }

  @Test
  void codecThatDropsOrNarrowsAFieldIsCaught() {
    assertRefused(json(User.class), new User(List.of(), Map.of(), "secret"))
        .hasMessageContaining("User.password: it comes back changed");
    assertRefused(json(User.class), new User(List.of(), Map.of("secret", 7L), null))
        .hasMessageContaining("User.extras[]: a java.lang.Long comes back as a java.lang.Integer");
  }

  record Ranking(Set<Integer> ids) {}

  @Test
  void codecThatLosesADeliberateOrderIsCaught() {
    assertRefused(json(Ranking.class), new Ranking(new LinkedHashSet<>(List.of(2, 1))))
        .hasMessageContaining("Ranking.ids[]: it comes back changed");
  }

  @Test
  void mapKeysStayOutOfTheMessageWhenACodecFails() {
    assertRefused(json(User.class), new User(List.of(), Map.of("secret", new Object()), null))
        .hasMessageContaining("User.extras[]");
  }

  @Test
  void codecServesATypeThatTheBuiltInEncodingCannot() throws Exception {
    JsonNode tree = MAPPER.readTree("{\"a\":[1,\"b\"]}");

    assertThat(stored(json(JsonNode.class), tree).take()).isEqualTo(tree);
  }

  @Test
  void bytesThatACodecCannotDecodeAreAMiss() {
    for (String damaged : List.of("{\"roles\":secret", "null")) {
      assertThatThrownBy(() -> json(User.class).thaw(damaged.getBytes(StandardCharsets.UTF_8), 0))
          .isInstanceOf(UncacheableException.class)
          .hasMessageNotContaining("secret");
    }
  }

  static final class Raw implements Codec<byte[]> {
    @Override
    public byte[] encode(byte[] value) {
      return value;
    }

    @Override
    public byte[] decode(byte[] bytes) {
      return bytes;
    }
  }

  @Test
  void codecThatPassesArraysThroughLetsNobodyChangeTheEntry() throws Exception {
    ValueFormat<byte[]> format = ValueFormat.of(byte[].class, new Raw(), null);
    byte[] loaded = {1};
    Frozen<byte[]> frozen = format.freeze(loaded);

    loaded[0] = 2;
    format.copy(frozen)[0] = 3;

    assertThat(format.copy(frozen)).containsExactly(1);
  }

  @Test
  void eachCodecHasItsOwnFormatIdEvenUnderOneOverride() {
    assertThat(
            List.of(
                ValueFormat.of(byte[].class, null, "v1").id(),
                ValueFormat.of(byte[].class, new Raw(), "v1").id(),
                ValueFormat.of(byte[].class, new JsonCodec<>(MAPPER, byte[].class), "v1").id()))
        .doesNotHaveDuplicates();
  }

  static final class Message {
    int rememberedSize;
  }

  record MessageCodec(boolean isLossless) implements Codec<Message> {
    @Override
    public byte[] encode(Message message) {
      message.rememberedSize = 1;
      return new byte[1];
    }

    @Override
    public Message decode(byte[] bytes) {
      return new Message();
    }
  }

  @Test
  void losslessCodecIsTakenAtItsWord() throws Exception {
    assertRefused(ValueFormat.of(Message.class, new MessageCodec(false), null), new Message());

    ValueFormat<Message> vouched = ValueFormat.of(Message.class, new MessageCodec(true), null);
    assertThat(vouched.freeze(new Message()).size()).isEqualTo(1);
  }
}
