package dev.freshet.servers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Bytes on their way to a socket, each chunk arriving a fixed time after it left. */
final class DelayLine {
  private static final int MAX_CHUNKS = 256;
  private static final int CHECK_MILLIS = 100;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Chunk(byte[] bytes, long dueAt) {}

  private final Socket to;
  private final BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(MAX_CHUNKS);

  DelayLine(Socket to) {
    this.to = to;
  }

  void add(byte[] bytes, Duration delay) throws InterruptedException {
    var chunk = new Chunk(bytes, System.nanoTime() + delay.toNanos());
    while (!to.isClosed() && !chunks.offer(chunk, CHECK_MILLIS, MILLISECONDS)) {
      // The line is full, which holds the sender back as a full window would.
    }
  }

  /** Delivers until the socket is closed, or fails and so closes it. */
  void run() {
    try (to) {
      while (!to.isClosed()) {
        Chunk chunk = chunks.poll(CHECK_MILLIS, MILLISECONDS);
        if (chunk != null) {
          while (chunk.dueAt - System.nanoTime() > 0) {
            LockSupport.parkNanos(chunk.dueAt - System.nanoTime());
          }
          to.getOutputStream().write(chunk.bytes);
        }
      }
    } catch (IOException | InterruptedException ended) {
      // The link sees the closed socket.
    }
  }
}
