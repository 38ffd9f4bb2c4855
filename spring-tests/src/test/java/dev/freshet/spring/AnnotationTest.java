package dev.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.spring.Rows.Item;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;

class AnnotationTest extends TwoInstances<AnnotationTest.Service> {
  AnnotationTest() {
    super(Service.class, Extras.class);
  }

  record Shelf(Slice<Item> items) {}

  static class Draft {
    public Long id;
  }

  static class Extras {
    @Bean
    KeyGenerator byMethod() {
      return (target, method, arguments) -> method.getName() + arguments[0];
    }

    @Bean
    CacheResolver byParity(CacheManager manager) {
      return call -> List.of(manager.getCache("parity" + (long) call.getArgs()[0] % 2));
    }

    @Bean
    CacheResolver foreign() {
      return new SimpleCacheResolver(new ConcurrentMapCacheManager());
    }
  }

  static class Service {
    @Cacheable("item")
    public Item find(long id) {
      return ROWS.find(id);
    }

    @Cacheable(cacheNames = "item", sync = true)
    public Item findSync(long id) {
      return ROWS.find(id);
    }

    @Cacheable(cacheNames = "item", key = "#id")
    public Optional<Item> maybe(long id) {
      return Optional.ofNullable(ROWS.find(id));
    }

    @Cacheable("item")
    public String name(long id) {
      return ROWS.find(id).name();
    }

    @Cacheable(cacheNames = "item", condition = "#id > 1", unless = "#result?.name == 'secret'")
    public Item picky(long id) {
      return ROWS.find(id);
    }

    @Cacheable({"first", "second"})
    public Item twice(long id) {
      return ROWS.find(id);
    }

    @Cacheable("second")
    public Item second(long id) {
      return ROWS.find(id);
    }

    @Cacheable("pair")
    public String pair(String left, String right) {
      return ROWS.find(1).name() + left + "|" + right;
    }

    @Cacheable(cacheNames = "generated", keyGenerator = "byMethod")
    public Item generated(long id) {
      return ROWS.find(id);
    }

    @Cacheable(cacheResolver = "byParity")
    public Item resolved(long id) {
      return ROWS.find(id);
    }

    @Cacheable(cacheNames = "foreign", cacheResolver = "foreign")
    public Item foreign(long id) {
      return ROWS.find(id);
    }

    @Cacheable("page")
    public Page<Item> page(Pageable request) {
      return new PageImpl<>(List.of(ROWS.find(1)), request, 40);
    }

    @Cacheable("shelf")
    public List<Shelf> shelves(Pageable request) {
      return List.of(new Shelf(new SliceImpl<>(List.of(ROWS.find(1)), request, true)));
    }

    @Cacheable("opaque")
    public Supplier<String> opaque(long id) {
      return ROWS.find(id)::name;
    }

    @Cacheable("draft")
    public Item byDraft(Draft draft) {
      return ROWS.find(draft.id);
    }

    @Cacheable("checked")
    public Item checked(long id, Callable<?> unused) throws IOException {
      throw new IOException("disk");
    }

    @Cacheable(cacheNames = "outer", key = "#id")
    public String outer(long id, Service inner) {
      return "<" + inner.find(id).name() + ">";
    }

    @Cacheable(cacheNames = "item", key = "#id")
    public Item layered(long id, Service inner) {
      return inner.find(id);
    }

    @CacheEvict(cacheNames = "item", key = "#id")
    public void rename(long id, String name) {
      ROWS.save(id, name);
    }

    @CacheEvict(cacheNames = "item", key = "#id")
    public void renameByText(String id, String name) {
      ROWS.save(Long.parseLong(id), name);
    }

    @CacheEvict(cacheNames = "item", key = "#draft.id")
    public void insert(Draft draft) {
      draft.id = 3L;
      ROWS.save(3, "new");
    }

    @CacheEvict(cacheNames = "item", key = "#id", condition = "#result")
    public boolean touch(long id, boolean changed) {
      return changed;
    }

    @CacheEvict(cacheNames = "item", key = "#id", beforeInvocation = true)
    public void failing(long id) {
      ROWS.save(id, "new");
      throw new IllegalStateException();
    }

    @Caching(
        evict = {
          @CacheEvict(cacheNames = "item", allEntries = true),
          @CacheEvict(cacheNames = "second", key = "1")
        })
    public void renameAll(String name) {
      ROWS.names.replaceAll((id, old) -> name);
    }

    @Caching(
        cacheable = @Cacheable(cacheNames = "item", key = "#id"),
        evict =
            @CacheEvict(
                cacheNames = "item",
                key = "#id",
                condition = "#fresh",
                beforeInvocation = true))
    public Item refresh(long id, boolean fresh) {
      return ROWS.find(id);
    }

    @CachePut(cacheNames = "item", key = "#id")
    public Item put(long id, String name, Runnable afterSave) {
      Item saved = ROWS.save(id, name);
      afterSave.run();
      return saved;
    }

    @CachePut(cacheNames = "item", key = "#result.id", unless = "#result == null")
    public Item create(String name) {
      return name == null ? null : ROWS.save(3, name);
    }

    @Cacheable("tagged")
    @CacheTags("'name:' + #result.name")
    public Item tagged(long id) {
      return ROWS.find(id);
    }

    @CachePut(cacheNames = "tagged", key = "#id")
    public Item putTagged(long id, String name) {
      return ROWS.save(id, name);
    }

    @EvictTags("'name:' + #from")
    public void replace(String from, String to) {
      ROWS.names.replaceAll((id, name) -> name.equals(from) ? to : name);
    }

    @CacheEach("item")
    public Map<Long, Item> findAll(Set<Long> ids) {
      return ids.stream()
          .map(ROWS::find)
          .filter(Objects::nonNull)
          .collect(Collectors.toMap(Item::id, item -> item));
    }
  }

  @Test
  void oneLoadServesBothInstancesUntilAnEviction() {
    assertThat(here.find(1)).isEqualTo(there.find(1)).isEqualTo(there.maybe(1).orElseThrow());
    assertThat(reads()).isEqualTo(1);
    for (int i = 0; i < 20; i++) {
      here.rename(1, "v" + i);
      assertThat(there.find(1).name()).isEqualTo("v" + i);
    }
  }

  @Test
  void slowLoadDoesNotStoreTheRowThatAnEvictionReplaced() {
    ROWS.duringNextRead(() -> there.rename(1, "new"));
    assertThat(here.find(1).name()).isEqualTo("old");
    assertThat(here.find(1).name()).isEqualTo("new");
  }

  @Test
  void twentyThreadsShareOneLoadWithOrWithoutSync() throws Exception {
    for (long id : List.of(1L, 2L)) {
      var started = new CountDownLatch(20);
      ROWS.duringNextRead(() -> Apps.elsewhere(() -> started.await(20, TimeUnit.SECONDS)));
      List<Future<Item>> calls = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        Service service = i % 2 == 0 ? here : there;
        calls.add(
            Apps.inBackground(
                () -> {
                  started.countDown();
                  return id == 1 ? service.find(id) : service.findSync(id);
                }));
      }
      for (Future<Item> call : calls) {
        assertThat(call.get().id()).isEqualTo(id);
      }
    }
    assertThat(reads()).isEqualTo(2);
  }

  @Test
  void absenceIsCached() {
    assertThat(here.maybe(9)).isEmpty();
    assertThat(there.maybe(9)).isEmpty();
    assertThat(reads()).isEqualTo(1);
  }

  @Test
  void conditionAndUnlessKeepValuesOut() {
    ROWS.save(3, "secret");
    LongStream.of(1, 1, 2, 2, 3, 3).forEach(here::picky);
    assertThat(reads()).isEqualTo(5);
  }

  @Test
  void methodThatThrowsLeavesNoLeaseAndItsOwnException() {
    ROWS.duringNextRead(
        () -> {
          throw new IllegalStateException("down");
        });
    assertThatThrownBy(() -> here.find(1)).hasMessage("down");
    assertThat(
            Apps.REDIS.command(
                "EXISTS", bean(0, Environment.class).getProperty("freshet.namespace") + ":item:1"))
        .contains("0");
    there.find(1);
    assertThat(
            Apps.REDIS.command(
                "EXISTS", bean(0, Environment.class).getProperty("freshet.namespace") + ":item:1"))
        .contains("1");
    assertThatThrownBy(() -> here.checked(1, null)).isExactlyInstanceOf(IOException.class);
  }

  @Test
  void methodsOfDifferentTypesShareANameAndItsEvictions() {
    assertThat(here.name(1)).isEqualTo(here.find(1).name());
    there.rename(1, "new");
    assertThat(here.name(1)).isEqualTo(here.find(1).name()).isEqualTo("new");
  }

  @Test
  void severalCachesAreAllFilled() {
    here.twice(1);
    there.second(1);
    there.twice(1);
    assertThat(reads()).isEqualTo(1);
    here.renameAll("new");
    assertThat(there.second(1).name()).isEqualTo("new");
  }

  @Test
  void keysOfSeveralPartsStayApart() {
    assertThat(here.pair("a, b", "c")).isNotEqualTo(here.pair("a", "b, c"));
    assertThat(bean(1, CacheManager.class).getCache("pair").get(new SimpleKey("a", "b, c")).get())
        .isEqualTo("olda|b, c");
  }

  @Test
  void keyGeneratorsResolversAndOtherProvidersAreHonoured() {
    for (int i = 0; i < 2; i++) {
      here.generated(1);
      here.resolved(1);
      here.foreign(1);
    }
    assertThat(reads()).isEqualTo(3);
    CacheManager manager = bean(0, CacheManager.class);
    assertThat(manager.getCache("generated").get("generated1")).isNotNull();
    assertThat(manager.getCache("parity1").get(1L)).isNotNull();
    assertThat(manager.getCacheNames()).doesNotContain("foreign");
  }

  @Test
  void pagesAndSlicesWorkAtAnyDepthWithAPageableAsKey() {
    List<Pageable> requests =
        List.of(
            PageRequest.of(0, 5),
            PageRequest.of(1, 5),
            PageRequest.of(1, 5, Sort.by("name").descending()),
            Pageable.unpaged());
    for (Pageable request : requests) {
      assertThat(here.page(request)).isEqualTo(there.page(request));
      assertThat(here.shelves(request)).isEqualTo(there.shelves(request));
    }
    assertThat(reads()).isEqualTo(2 * requests.size());
  }

  @Test
  void whatCannotBeCachedStillWorksAndIsExplainedOnce() {
    var draft = new Draft();
    draft.id = 1L;
    for (int i = 0; i < 2; i++) {
      assertThat(here.opaque(1).get()).isEqualTo(here.byDraft(draft).name());
    }
    assertThat(reads()).isEqualTo(4);
    assertThat(Apps.LOG).anyMatch(line -> line.contains("'opaque'") && line.contains("Supplier"));
    assertThat(Apps.LOG)
        .filteredOn(line -> line.contains("Draft cannot be a cache key"))
        .hasSize(1);
  }

  @Test
  void cachedCallInsideACachedMethodIsItsDependency() {
    assertThat(here.outer(1, here)).isEqualTo(there.outer(1, null)).isEqualTo("<old>");
    there.rename(1, "new");
    assertThat(here.outer(1, here)).isEqualTo("<new>");
  }

  @Test
  void twoLayersMayCacheTheSameKey() {
    assertThat(here.layered(1, here)).isEqualTo(there.find(1));
    assertThat(reads()).isEqualTo(1);
  }

  @Test
  void idAsTextEvictsTheSameIdAsANumber() {
    here.find(1);
    there.renameByText("1", "new");
    assertThat(here.find(1).name()).isEqualTo("new");
  }

  @Test
  void keyThatTheMethodFillsInIsEvicted() {
    assertThat(here.find(3)).isNull();
    there.insert(new Draft());
    assertThat(here.find(3)).isNotNull();
  }

  @Test
  void conditionOnTheResultDecidesAnEviction() {
    here.find(1);
    here.touch(1, false);
    here.find(1);
    assertThat(reads()).isEqualTo(1);
    here.touch(1, true);
    here.find(1);
    assertThat(reads()).isEqualTo(2);
  }

  @Test
  void evictionBeforeInvocationSurvivesAFailure() {
    ROWS.save(7, "old");
    here.find(7);
    assertThatThrownBy(() -> there.failing(7)).isInstanceOf(IllegalStateException.class);
    assertThat(here.find(7).name()).isEqualTo("new");
  }

  @Test
  void evictionBeforeACachedReadRefreshesIt() {
    here.find(1);
    ROWS.save(1, "new");
    assertThat(here.refresh(1, false).name()).isEqualTo("old");
    assertThat(here.refresh(1, true).name()).isEqualTo("new");
    assertThat(there.find(1).name()).isEqualTo("new");
    assertThat(reads()).isEqualTo(2);
  }

  @Test
  void putStoresItsResult() {
    there.find(1);
    here.put(1, "new", () -> {});
    here.create("three");
    here.create(null);
    assertThat(List.of(there.find(1).name(), there.find(3).name())).containsExactly("new", "three");
    assertThat(reads()).isEqualTo(1);
  }

  @Test
  void putThatAnotherWriterOvertookStoresNothing() {
    here.put(1, "first", () -> there.put(1, "second", () -> {}));
    assertThat(here.find(1).name()).isEqualTo(there.find(1).name()).isEqualTo("second");
  }

  @Test
  void tagEvictsOnlyItsValuesEvenAfterAPut() {
    here.putTagged(1, "put");
    LongStream.of(1, 2, 9).forEach(here::tagged);
    there.replace("put", "new");
    assertThat(here.tagged(1).name()).isEqualTo("new");
    here.tagged(2);
    assertThat(reads()).isEqualTo(4);
  }

  @Test
  void lookupByIdsSharesEntriesAndLoadsOnlyTheMissing() {
    here.find(1);
    assertThat(there.findAll(Set.of(1L, 2L, 9L))).containsOnlyKeys(1L, 2L);
    here.find(2);
    assertThat(reads()).isEqualTo(3);
    here.rename(2, "new");
    assertThat(there.findAll(Set.of(1L, 2L)).get(2L).name()).isEqualTo("new");
    assertThat(reads()).isEqualTo(4);
  }

  @Test
  void programmaticCacheKeepsWhatIsPut() {
    Cache codes = bean(0, CacheManager.class).getCache("codes");
    codes.put("a", new Item(1, "first"));
    codes.put("a", new Item(1, "second"));
    codes.put("list", List.of(new Item(2, "two")));
    assertThat(codes.putIfAbsent("a", new Item(1, "third")).get()).isEqualTo(new Item(1, "second"));
    assertThat(codes.get("list").get()).isEqualTo(List.of(new Item(2, "two")));
    Cache remote = bean(1, CacheManager.class).getCache("codes");
    assertThat(remote.get("a", Item.class).name()).isEqualTo("second");
    remote.evict("a");
    assertThat(codes.get("a")).isNull();
  }

  @Test
  void programmaticPutOfARowReadBeforeAWriteIsDropped() {
    Cache items = bean(0, CacheManager.class).getCache("item");
    assertThat(items.get(1L)).isNull();
    Item old = ROWS.find(1);
    there.rename(1, "new");
    items.put(1L, old);
    assertThat(there.find(1).name()).isEqualTo("new");
    items.put(1L, old);
    assertThat(there.find(1).name()).isEqualTo("new");
  }

  @Test
  void putIfAbsentOfARowReadBeforeAWriteIsDropped() {
    Cache items = bean(0, CacheManager.class).getCache("item");
    assertThat(items.get(1L)).isNull();
    Item old = ROWS.find(1);
    there.rename(1, "new");
    items.putIfAbsent(1L, old);
    assertThat(there.find(1).name()).isEqualTo("new");
  }

  @Test
  void programmaticLoaderDependsOnWhatItReadsFromItsFirstCall() {
    Cache cache = bean(0, CacheManager.class).getCache("derived");
    for (String name : List.of("first", "second", "third")) {
      there.rename(1, name);
      assertThat(cache.get("key", () -> here.find(1).name())).isEqualTo(name);
    }
  }

  @Test
  void programmaticLoaderRunsOnce() throws Exception {
    Cache cache = bean(0, CacheManager.class).getCache("loaded");
    for (long id : List.of(1L, 1L, 2L, 2L)) {
      assertThat(cache.get(id, () -> ROWS.find(id)).id()).isEqualTo(id);
    }
    assertThat(
            cache.retrieve(1L, () -> CompletableFuture.completedFuture(ROWS.find(1))).get().name())
        .isEqualTo("old");
    assertThat(reads()).isEqualTo(2);
  }
}
