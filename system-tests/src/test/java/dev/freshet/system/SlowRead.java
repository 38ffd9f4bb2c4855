package dev.freshet.system;

import dev.freshet.system.App.Item;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;

/** A read whose loader has fetched its row, and is held back from returning it. */
final class SlowRead {
  private final CountDownLatch selected = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private final CompletableFuture<Item> result;

  /** Returns once the row has been fetched. The item must not be cached. */
  SlowRead(App app, long id) throws InterruptedException {
    result =
        app.items.getAsync(
            id,
            key -> {
              Item item = app.select(key);
              selected.countDown();
              released.await();
              return item;
            });
    selected.await();
  }

  /** Lets the loader return, and gives the version that the read ends with. */
  long finish() throws ExecutionException, InterruptedException {
    released.countDown();
    return result.get().version();
  }
}
