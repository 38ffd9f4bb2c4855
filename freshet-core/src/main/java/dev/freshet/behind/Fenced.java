package dev.freshet.behind;

/** A database that remembers each queue's last batch. See {@link Fence}. */
public interface Fenced {
  /** The number of the queue's last committed batch, or 0 if there was none. Read the primary. */
  long lastBatch(String queue) throws Exception;
}
