package dev.freshet.behind;

/**
 * The condition on which a batch may change the database. In the batch's own transaction, and
 * before anything else, run the equivalent of
 *
 * <pre>{@code
 * UPDATE freshet_batches SET batch = :batch WHERE queue = :queue AND batch = :previous
 * }</pre>
 *
 * and go on only if that changed a row. A flusher that was overtaken then writes nothing.
 *
 * @param queue the namespace, a colon, and the name of the cache or counter
 * @param previous what {@link Fenced#lastBatch} returned before the batch was taken
 * @param batch a higher number
 */
public record Fence(String queue, long previous, long batch) {}
