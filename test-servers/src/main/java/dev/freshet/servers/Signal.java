package dev.freshet.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;

/** The signals sent to the processes that this package starts. */
enum Signal {
  KILL,
  QUIT,
  STOP,
  CONT;

  void send(Process process) {
    if (!trySend(process)) {
      throw new IllegalStateException("Process " + process.pid() + " has already ended.");
    }
  }

  /** Returns false if the process has ended. */
  boolean trySend(Process process) {
    if (!process.isAlive()) {
      return false;
    }
    if (this == KILL) {
      // Through the handle, since Process.destroyForcibly also discards unread output.
      return process.toHandle().destroyForcibly();
    }
    try {
      // The shell's own kill, since small images have no /bin/kill.
      Process kill =
          new ProcessBuilder("sh", "-c", "kill -s " + name() + " " + process.pid())
              .redirectError(Redirect.DISCARD)
              .start();
      return kill.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
