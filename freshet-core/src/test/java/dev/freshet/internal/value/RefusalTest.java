package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.assertRefused;
import static dev.freshet.internal.value.Values.format;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.freshet.codec.TypeRef;
import java.io.InputStream;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class RefusalTest {
  static class Customer {
    long id = 1;

    @Override
    public final boolean equals(Object other) {
      return other instanceof Customer customer && id == customer.id;
    }

    @Override
    public final int hashCode() {
      return Long.hashCode(id);
    }
  }

  static final class Vip extends Customer {
    String perk = "secret";
  }

  record Team(Map<String, List<Customer>> members) {}

  @Test
  void undeclaredSubtypeIsRefusedWithItsPathThoughEqualsWouldPass() {
    assertRefused(new Team(Map.of("secret", List.of(new Vip()))))
        .hasMessageStartingWith("Cannot cache Team.members[][]: it holds a " + Vip.class.getName())
        .hasMessageContaining("Declare the exact class or a sealed type");
  }

  record Holder(Object content) {}

  @Test
  void applicationClassInAnUntypedPlaceIsRefused() {
    assertRefused(new Holder(new Customer())).hasMessageContaining("Holder.content");
  }

  record Names(List<String> names) {}

  @Test
  void lazyCollectionIsRefusedWithoutBeingLoaded() {
    List<String> lazy =
        new AbstractList<>() {
          @Override
          public String get(int index) {
            throw new AssertionError("loaded");
          }

          @Override
          public int size() {
            throw new AssertionError("loaded");
          }
        };

    assertRefused(new Names(lazy)).hasMessageContainingAll("Names.names", "lazy collection");
  }

  static final class Session extends Customer {
    transient String token;
  }

  @Test
  void transientFieldHoldingDataIsRefused() {
    Session session = new Session();
    session.token = "secret";

    assertRefused(session).hasMessageContaining("Session.token: it is transient");
  }

  @SuppressWarnings("HidingField") // The mistake under test.
  static final class Shadowing extends Customer {
    long id = 2;
  }

  @Test
  void fieldHiddenByASubclassIsNotLostSilently() {
    Shadowing value = new Shadowing();
    ((Customer) value).id = 3;

    assertRefused(value).hasMessageContaining("Shadowing.id: it comes back changed");
  }

  @Test
  void comparatorIsRefusedEvenBehindAView() {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> words = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    for (Object sorted :
        List.of(
            headers,
            words,
            Collections.unmodifiableMap(headers),
            Collections.unmodifiableSet(words))) {
      assertRefused(new Holder(sorted)).hasMessageContaining("comparator");
    }
  }

  record Salted(String hash) {
    Salted {
      hash = hash + "!";
    }
  }

  @Test
  void constructorThatAltersItsInputIsCaught() {
    assertRefused(new Salted("secret")).hasMessageContaining("Salted.hash: it comes back changed");
  }

  record Picky(String text) {
    Picky {
      if (text.startsWith("+")) {
        throw new IllegalArgumentException(text);
      }
      text = "+" + text;
    }
  }

  @Test
  void constructorsOwnMessageIsNotRepeated() {
    assertRefused(new Picky("secret")).hasMessageContaining("IllegalArgumentException was thrown");
  }

  @Test
  void halfASurrogatePairIsRefusedNotReplaced() {
    assertRefused(new Names(List.of("secret\uD83D")))
        .hasMessageContainingAll("Names.names[]", "Unicode");
  }

  static final class Node {
    String name;
    Set<Node> peers = new HashSet<>();
    String zone;

    @Override
    public boolean equals(Object other) {
      return other instanceof Node node && name.equals(node.name) && zone.equals(node.zone);
    }

    @Override
    public int hashCode() {
      return (name + zone).hashCode();
    }
  }

  @Test
  void setWhoseHashesACycleWouldBreakIsRefused() {
    Node node = new Node();
    node.name = "secret";
    node.zone = "eu";
    node.peers.add(node);

    assertRefused(node).hasMessageContainingAll("Node.peers", "cannot find its own keys");
  }

  @Test
  void listThatContainsItselfIsRefused() {
    List<Object> loop = new ArrayList<>();
    loop.add(new ArrayList<>(List.of(loop)));

    assertRefused(new Holder(loop)).hasMessageContaining("contains itself");
  }

  record Link(Link next) {}

  @Test
  void longChainIsRefusedWithAShortMessage() {
    Link chain = null;
    for (int i = 0; i < 100_000; i++) {
      chain = new Link(chain);
    }

    assertRefused(chain).hasMessageContaining(".next...: it is nested more than 256 levels");
  }

  @Test
  void smallGraphThatUnfoldsExponentiallyIsRefused() {
    Object graph = new byte[10_000];
    for (int i = 0; i < 60; i++) {
      graph = List.of(graph, graph);
    }

    assertRefused(new Holder(graph)).hasMessageContaining("larger than 64 MiB");
  }

  record Upload(InputStream body) {}

  @Test
  void fieldOfAnUnsupportedTypeIsRefusedOnceItHoldsSomething() throws Exception {
    Values.trip(new Upload(null));

    assertRefused(new Upload(InputStream.nullInputStream())).hasMessageContaining("Upload.body");
  }

  interface Open {}

  @SuppressWarnings("ClassCanBeStatic") // The mistake under test.
  final class Inner {
    Object outer() {
      return RefusalTest.this;
    }
  }

  @Test
  void typeThatCanNeverWorkIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> format(new TypeRef<List<Open>>() {}.type()))
        .withMessageContainingAll("Open is abstract", "sealed", "codec");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> format(Thread.class))
        .withMessageContaining("JDK type");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> format(Inner.class))
        .withMessageContaining("not static");
  }
}
