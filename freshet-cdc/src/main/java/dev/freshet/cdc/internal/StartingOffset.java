package dev.freshet.cdc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.jspecify.annotations.Nullable;

/**
 * Tells Debezium where to start. What it saves here goes no further: the follower keeps its own
 * position, in a format that does not change with Debezium's.
 */
public final class StartingOffset extends MemoryOffsetBackingStore {
  /** The engine's property that holds the offset, as JSON. Without it there is no offset. */
  public static final String PROPERTY = "offset.storage.freshet.start";

  private @Nullable String offset;

  @Override
  public void configure(WorkerConfig config) {
    offset = (String) config.originals().get(PROPERTY);
  }

  @Override
  public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> partitions) {
    String start = offset;
    if (start != null) {
      // On the thread that owns the data, and ahead of the read.
      executor.execute(
          () ->
              partitions.forEach(
                  key -> data.putIfAbsent(key, ByteBuffer.wrap(start.getBytes(UTF_8)))));
    }
    return super.get(partitions);
  }

  @Override
  public Set<Map<String, Object>> connectorPartitions(String connector) {
    return Set.of();
  }
}
