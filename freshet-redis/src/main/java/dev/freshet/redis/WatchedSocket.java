package dev.freshet.redis;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import redis.clients.jedis.HostAndPort;

/**
 * A socket that another thread can see to be stalled.
 *
 * <p>A read timeout would not cover writes or name lookups, and costs two more system calls for
 * each reply. Instead a watchdog looks in {@link #TICKS_PER_TIMEOUT} times per timeout. It counts
 * its looks and not the time, so a pause of the whole JVM is one look, however long it lasts.
 */
final class WatchedSocket extends Socket {
  static final int TICKS_PER_TIMEOUT = 8;

  /** Fits an empty send buffer, so a write of this much never waits for the server. */
  private static final int NEVER_BLOCKS = 8 * 1024;

  /** A large write goes in pieces, each of which shows progress. */
  private static final int PIECE = 32 * 1024;

  private static final long NOT_WAITING = 0;

  // Each names the wait in progress: positive for a read, negative for a write or a name lookup.
  private volatile long reading = NOT_WAITING;
  private volatile long writing = NOT_WAITING;
  private volatile boolean hasStalled;

  // The thread that reads owns the first, and the one that writes the others.
  private long reads;
  private long writes;
  private long buffered;

  // The watchdog owns these two.
  private long lastSeen;
  private int ticksStalled;

  void connect(HostAndPort server, Duration timeout) throws IOException {
    setTcpNoDelay(true);
    setKeepAlive(true);
    writing = - ++writes;
    InetSocketAddress resolved = new InetSocketAddress(server.getHost(), server.getPort());
    writing = NOT_WAITING;
    connect(resolved, (int) Math.min(Integer.MAX_VALUE, timeout.toMillis()));
  }

  /** Takes one look. Returns true for each whole timeout that one wait has lasted. */
  boolean tickAndCheckStalled() {
    // A read is for a batch that has left whole, which the server answers before any later one.
    long read = reading;
    long current = read != NOT_WAITING ? read : writing;
    boolean stalled = current != NOT_WAITING && current == lastSeen && !hasAnswer(current);
    lastSeen = current;
    ticksStalled = stalled ? ticksStalled + 1 : 0;
    if (!stalled || ticksStalled % TICKS_PER_TIMEOUT != 0) {
      return false;
    }
    hasStalled = true;
    return true;
  }

  boolean hasStalled() {
    return hasStalled;
  }

  /** Says whether the server has answered all that was written, which leaves the buffer empty. */
  void beginBatch(boolean allAnswered) {
    buffered = allAnswered ? 0 : NEVER_BLOCKS;
  }

  /** A reader with bytes to read is waiting for a CPU, not for the server. */
  private boolean hasAnswer(long current) {
    try {
      return current > 0 && super.getInputStream().available() > 0;
    } catch (IOException closed) {
      return false;
    }
  }

  /** Ends any read or write in progress. */
  void abort() {
    try {
      close();
    } catch (IOException ignored) {
      // The socket is of no more use either way.
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return new FilterInputStream(super.getInputStream()) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        reading = ++reads;
        try {
          return in.read(bytes, offset, length);
        } finally {
          reading = NOT_WAITING;
        }
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      private boolean isCut;

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        buffered += length;
        try {
          for (int done = 0; done < length && !isCut; done += PIECE) {
            writing = buffered > NEVER_BLOCKS ? - ++writes : NOT_WAITING;
            out.write(bytes, offset + done, Math.min(PIECE, length - done));
          }
        } catch (SocketException e) {
          // The read that follows fails too, but first gets any reason that the server gave.
          isCut = true;
        } finally {
          writing = NOT_WAITING;
        }
      }
    };
  }
}
