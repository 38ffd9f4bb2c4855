package dev.freshet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.StringJoiner;

/** Just enough of the Redis protocol to administer a test server without a client library. */
final class Resp {
  private static final int TIMEOUT_MILLIS = 30_000;

  private Resp() {}

  /** Sends the commands in order on a new connection, and returns the last reply. */
  static String call(int port, String[]... commands) throws IOException {
    try (Socket socket = new Socket(Ports.loopback(), port)) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      String reply = "";
      for (String[] command : commands) {
        StringBuilder request = new StringBuilder("*" + command.length + "\r\n");
        for (String word : command) {
          request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(UTF_8));
        reply = reply(in);
      }
      return reply;
    }
  }

  private static String reply(InputStream in) throws IOException {
    String line = line(in);
    String rest = line.substring(1);
    return switch (line.charAt(0)) {
      case '+', ':' -> rest;
      case '$' -> bulk(in, Integer.parseInt(rest));
      case '*' -> array(in, Integer.parseInt(rest));
      default -> throw new IllegalStateException("Redis answered: " + rest);
    };
  }

  private static String bulk(InputStream in, int length) throws IOException {
    if (length < 0) {
      return "";
    }
    String text = new String(in.readNBytes(length), UTF_8);
    in.skipNBytes(2);
    return text;
  }

  private static String array(InputStream in, int length) throws IOException {
    StringJoiner lines = new StringJoiner("\n");
    for (int i = 0; i < length; i++) {
      lines.add(reply(in));
    }
    return lines.toString();
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\r'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.write(next);
    }
    in.skipNBytes(1);
    return line.toString(UTF_8);
  }
}
