package dev.freshet.testkit.history;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread's events on their way to the {@link Checker}: a ring of fixed size in a mapped file.
 *
 * <p>The kernel owns the pages, so {@code kill -9} loses no event, and an event counts only once it
 * is whole. One thread appends at a time. After its death, another can open the file and go on.
 */
public final class Journal {
  private static final VarHandle COUNTER =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final Event.Kind[] KINDS = Event.Kind.values();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  // The counters have a cache line each, since different processes write them.
  private static final int APPENDED = 0;
  private static final int CONSUMED = 64;
  private static final int HEADER_BYTES = 128;
  private static final int EVENT_BYTES = 32;
  private static final int MAX_CAPACITY = 1 << 24;

  private final String name;
  private final ByteBuffer file;
  private final int capacity;

  private Journal(String name, ByteBuffer file) {
    this.name = name;
    this.file = file;
    this.capacity = (file.capacity() - HEADER_BYTES) / EVENT_BYTES;
  }

  /** Makes an empty journal with room for this many unchecked events, of 32 bytes each. */
  public static Journal create(Path path, int capacity) {
    if (capacity < 1 || capacity > MAX_CAPACITY) {
      throw new IllegalArgumentException(
          "The capacity is %d. Give 1 to %d events.".formatted(capacity, MAX_CAPACITY));
    }
    try {
      Files.write(Files.createFile(path), new byte[HEADER_BYTES + capacity * EVENT_BYTES]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return open(path);
  }

  /** Opens a journal that this or another process has created. */
  public static Journal open(Path path) {
    try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
      ByteBuffer file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
      return new Journal(path.getFileName().toString(), file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The name of its file. */
  public String name() {
    return name;
  }

  /**
   * Adds an event, first waiting for the checker if the ring is full.
   *
   * @throws IllegalStateException if the checker makes no room within a minute
   */
  public void append(Event event) {
    long index = appended();
    if (index - consumed() == capacity) {
      awaitRoom(index);
    }
    int at = offset(index);
    file.putShort(at, (short) kindCode(event))
        .putShort(at + 2, event.operation())
        .putInt(at + 4, event.row())
        .putLong(at + 8, event.version())
        .putLong(at + 16, event.start())
        .putLong(at + 24, event.end());
    COUNTER.setRelease(file, APPENDED, index + 1);
  }

  Event get(long index) {
    int at = offset(index);
    return new Event(
        KINDS[file.getShort(at)],
        file.getShort(at + 2),
        file.getInt(at + 4),
        file.getLong(at + 8),
        file.getLong(at + 16),
        file.getLong(at + 24));
  }

  long appended() {
    return (long) COUNTER.getAcquire(file, APPENDED);
  }

  long consumed() {
    return (long) COUNTER.getAcquire(file, CONSUMED);
  }

  void consumeUpTo(long index) {
    COUNTER.setRelease(file, CONSUMED, index);
  }

  @SuppressWarnings("EnumOrdinal") // A journal never outlives the run that wrote it.
  private static int kindCode(Event event) {
    return event.kind().ordinal();
  }

  private int offset(long index) {
    return HEADER_BYTES + (int) (index % capacity) * EVENT_BYTES;
  }

  private void awaitRoom(long index) {
    long start = System.nanoTime();
    while (index - consumed() == capacity) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException(
            "The journal " + name + " stays full. Call Checker.check while the workload runs.");
      }
      LockSupport.parkNanos(1_000_000);
    }
  }
}
