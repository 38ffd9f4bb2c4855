package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.format;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.codec.TypeRef;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatIdTest {
  record Price(long amount) {}

  record Quantity(long amount) {}

  static final class Priced {
    long amount;
    String currency;
  }

  @Test
  void idAndBytesAreTheSameOnEveryJvm() throws Exception {
    ValueFormat<Price> format = ValueFormat.of(Price.class, null, null);

    assertThat(format.id()).isEqualTo(3110855073173126167L);
    byte[] stored = HexFormat.of().parseHex("3a290a05241f123e46b0fa85616d6f756e74cafb");
    assertThat(format.thaw(stored, 0).take()).isEqualTo(new Price(5));
    byte[] packed = HexFormat.of().parseHex("3a290a05241f123e46b0f8caf9");
    assertThat(format.packed().thaw(packed, 0).take()).isEqualTo(new Price(5));
    assertThat(format.packed().id()).isNotEqualTo(format.id());
  }

  @Test
  void typesOfOneLayoutAndTypeArgumentsAreToldApart() {
    assertThat(
            List.of(
                format(Price.class).id(),
                format(Quantity.class).id(),
                format(new TypeRef<List<Price>>() {}.type()).id(),
                format(new TypeRef<List<Quantity>>() {}.type()).id()))
        .doesNotHaveDuplicates();
  }

  @Test
  void idFollowsTheFieldsOfANestedClassFromReleaseToRelease(@TempDir Path folder) throws Exception {
    long first = idOfRelease(folder, "class Item { long id; String name; }");

    assertThat(idOfRelease(folder, "class Item { String name; long id; void method() {} }"))
        .isEqualTo(first);
    assertThat(
            List.of(
                first,
                idOfRelease(folder, "class Item { long id; String name; int stock; }"),
                idOfRelease(folder, "class Item { int id; String name; }"),
                idOfRelease(folder, "class Item { long id; String title; }")))
        .doesNotHaveDuplicates();
  }

  private static long idOfRelease(Path parent, String item)
      throws IOException, ClassNotFoundException {
    Path folder = Files.createTempDirectory(parent, "release");
    Path source =
        Files.writeString(
            folder.resolve("Cart.java"), "record Cart(java.util.List<Item[]> items) {} " + item);
    ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString());
    try (URLClassLoader release = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      return format(release.loadClass("Cart")).id();
    }
  }

  @Test
  void overrideLetsARenamedClassKeepItsEntries() throws Exception {
    ValueFormat<Price> before = ValueFormat.of(Price.class, null, "v1");
    ValueFormat<Quantity> after = ValueFormat.of(Quantity.class, null, "v1");

    assertThat(after.id())
        .isEqualTo(before.id())
        .isNotEqualTo(ValueFormat.of(Price.class, null, "v2").id());
    assertThat(after.thaw(before.freeze(new Price(5)).bytes(), 0).take())
        .isEqualTo(new Quantity(5));
  }

  @Test
  void overrideKeptAfterAFieldWasAddedGivesAMissNotAnEmptyField() throws Exception {
    byte[] old = ValueFormat.of(Price.class, null, "v1").freeze(new Price(5)).bytes();

    assertThatThrownBy(() -> ValueFormat.of(Priced.class, null, "v1").thaw(old, 0))
        .isInstanceOf(UncacheableException.class)
        .hasMessageContaining("other fields");
  }
}
