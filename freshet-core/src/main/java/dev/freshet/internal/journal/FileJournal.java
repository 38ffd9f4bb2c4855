package dev.freshet.internal.journal;

import dev.freshet.error.FreshetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.StringDataType;

/** A journal in one MVStore file. The only class that needs H2, which is optional. */
final class FileJournal implements Journal {
  private static final String FILE_NAME = "queues.mv";
  private static final int COMMITS_PER_COMPACTION = 1_000;
  private static final int LEAST_FILL_PERCENT = 50;
  private static final int COMPACTION_BYTES = 1 << 20;

  private final MVStore store;
  private long commits;

  FileJournal(Path directory) {
    if (!Files.isDirectory(directory)) {
      // Not created: a volume that failed to mount would look like an empty queue.
      throw new IllegalArgumentException(
          "The journal's directory " + directory + " does not exist. Create it on a lasting disk.");
    }
    Path file = directory.toAbsolutePath().resolve(FILE_NAME);
    try {
      // Where space is reused, an ordinary opening after a crash can miss the last commits.
      // Recovery
      // mode scans the whole file, but would also pass over damaged pages, so it is not kept on.
      options(file).recoveryMode().open().close();
      store = options(file).open();
    } catch (MVStoreException e) {
      String fix =
          e.getErrorCode() == DataUtils.ERROR_FILE_LOCKED
              ? "Another node is using it. Give each node a directory of its own."
              : "Check its permissions, or restore it from a backup.";
      throw new FreshetException("Cannot open the journal " + file + ". " + fix, e);
    }
    // Old chunks are kept in case the disk lacks their successors, but here each commit is forced.
    store.setRetentionTime(0);
  }

  /**
   * An ordinary channel would be closed for everybody by one caller's interrupt. With no buffer
   * size, MVStore never commits half a step of its own accord.
   */
  private static MVStore.Builder options(Path file) {
    return new MVStore.Builder()
        .fileName("async:" + file)
        .autoCommitDisabled()
        .autoCommitBufferSize(0);
  }

  @Override
  public Map<String, byte[]> map(String name) {
    return store.openMap(
        name,
        new MVMap.Builder<String, byte[]>()
            .keyType(StringDataType.INSTANCE)
            .valueType(ByteArrayDataType.INSTANCE));
  }

  @Override
  public Set<String> mapNames() {
    return store.getMapNames();
  }

  @Override
  public void commit() {
    if (store.hasUnsavedChanges()) {
      if (++commits % COMMITS_PER_COMPACTION == 0) {
        store.compact(LEAST_FILL_PERCENT, COMPACTION_BYTES);
      }
      store.commit();
      store.sync();
    }
  }

  @Override
  public List<String> risks() {
    return List.of();
  }

  /** Writes nothing: whatever is not committed is part of a step that failed. */
  @Override
  public void close() {
    store.closeImmediately();
  }
}
