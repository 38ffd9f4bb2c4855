package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Loader;
import dev.freshet.system.App.Item;
import dev.freshet.system.App.Wiring;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What nodes on one Redis share, and what they keep apart. */
class SharingTest extends SystemTest {
  /** What an item has become in the next release. */
  record NextItem(long id, String version, int length) {}

  @Test
  void aStampedeOnTwoNodesCausesOneLoad() throws Exception {
    String database = Engine.POSTGRES.newDatabase();
    App a = start(patientNode(), database, Wiring.PLAIN);
    App b = start(patientNode(), database, Wiring.PLAIN);
    var loads = new AtomicInteger();
    var allHaveMissed = new CountDownLatch(1);
    Loader<Long, Item, Exception> loader =
        id -> {
          loads.incrementAndGet();
          allHaveMissed.await();
          return a.select(id);
        };

    List<Future<Item>> reads = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      reads.add(threads.submit(() -> a.items.get(1L, loader)));
      reads.add(threads.submit(() -> b.items.get(1L, loader)));
    }
    App.soon().until(() -> a.items.stats().misses() + b.items.stats().misses() == reads.size());
    allHaveMissed.countDown();

    for (Future<Item> read : reads) {
      assertThat(read.get()).isEqualTo(a.select(1));
    }
    assertThat(loads).hasValue(1);
  }

  @Test
  void twoReleasesMissEachOthersValuesButSeeEachOthersWrites() throws Exception {
    App old = start(patientNode(), Engine.POSTGRES.newDatabase(), Wiring.PLAIN);
    Freshet release = closeLater(patientNode().build());
    Cache<Long, NextItem> next =
        release.cache("item", Long.class, NextItem.class).build(id -> upgrade(old.select(id)));

    old.assertCaches(1, 0);
    assertThat(next.get(1L)).isEqualTo(new NextItem(1, "v0", 234));
    assertThat(next.get(1L).version()).isEqualTo("v0");
    assertThat(next.stats().loads()).isEqualTo(1);
    assertThat(next.stats().nearHits()).isEqualTo(1);

    old.write(1, 1);
    assertThat(next.get(1L).version()).isEqualTo("v1");
    old.assertCaches(1, 1);
    assertThat(old.items.stats().loads()).isEqualTo(2);

    next.write(1L, () -> old.update(1, 2));
    old.assertCaches(1, 2);
    assertThat(next.get(1L).version()).isEqualTo("v2");
  }

  @Test
  void twoNamespacesOnAServerShareNeitherValuesNorWrites() throws Exception {
    String shopDatabase = Engine.POSTGRES.newDatabase();
    App shop = start(patientNode().namespace("shop"), shopDatabase, Wiring.PLAIN);
    App shopToo = start(patientNode().namespace("shop"), shopDatabase, Wiring.PLAIN);
    App blog = start(patientNode().namespace("blog"), Engine.POSTGRES.newDatabase(), Wiring.PLAIN);
    blog.update(1, 70);

    shop.assertCaches(1, 0);
    blog.assertCaches(1, 70);
    shopToo.assertFindsInStore(1, 0);

    shop.write(1, 1);
    shop.items.invalidateAll();
    shopToo.assertCaches(1, 1);
    blog.assertCaches(1, 70);
    assertThat(blog.items.stats().loads()).isEqualTo(1);
  }

  private static NextItem upgrade(Item item) {
    return new NextItem(item.id(), "v" + item.version(), item.body().length());
  }
}
