package dev.freshet.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.spi.Key;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What precedes a value's bytes in the store. Big-endian:
 *
 * <pre>
 * 1 flags and layout version   8 format id   8 token of the cache's wide tag
 * if TIMED:   8 grace   8 life   8 load time, in nanoseconds
 * if TAGGED:  2 count, then for each:  8 token   2 length   the key in UTF-8
 * </pre>
 *
 * @param stamps the cache's wide tag first
 * @param grace how long the store keeps the entry after it has expired, for staleIfError
 * @param life the TTL that it was given; zero unless it is refreshed ahead or audited
 */
record Header(long format, boolean absent, List<Stamp> stamps, long grace, long life, long load) {
  private static final int VERSION = 0x10;
  private static final int VERSION_MASK = 0xF8;
  private static final int ABSENT = 1;
  private static final int TIMED = 2;
  private static final int TAGGED = 4;

  byte[] prependTo(byte[] body) {
    List<Stamp> tags = stamps.subList(1, stamps.size());
    List<byte[]> names = tags.stream().map(tag -> tag.key().text().getBytes(UTF_8)).toList();
    boolean timed = grace != 0 || life != 0;
    int size = 17 + (timed ? 24 : 0) + (tags.isEmpty() ? 0 : 2) + body.length;
    for (byte[] name : names) {
      size += 10 + name.length;
    }
    int flags = VERSION | (absent ? ABSENT : 0) | (timed ? TIMED : 0);
    ByteBuffer out = ByteBuffer.allocate(size);
    out.put((byte) (tags.isEmpty() ? flags : flags | TAGGED));
    out.putLong(format).putLong(stamps.get(0).token());
    if (timed) {
      out.putLong(grace).putLong(life).putLong(load);
    }
    if (!tags.isEmpty()) {
      out.putChar((char) tags.size());
      for (int i = 0; i < tags.size(); i++) {
        out.putLong(tags.get(i).token()).putChar((char) names.get(i).length).put(names.get(i));
      }
    }
    return out.put(body).array();
  }

  /** Reads a header, leaving the buffer at the value. Returns null if it is not one of ours. */
  static @Nullable Header read(ByteBuffer in, Key wideTag) {
    try {
      int flags = Byte.toUnsignedInt(in.get());
      if ((flags & VERSION_MASK) != VERSION) {
        return null;
      }
      long format = in.getLong();
      var wide = new Stamp(wideTag, in.getLong());
      boolean timed = (flags & TIMED) != 0;
      long grace = timed ? in.getLong() : 0;
      long life = timed ? in.getLong() : 0;
      long load = timed ? in.getLong() : 0;
      List<Stamp> stamps = (flags & TAGGED) == 0 ? List.of(wide) : readTags(in, wide);
      return stamps == null
          ? null
          : new Header(format, (flags & ABSENT) != 0, stamps, grace, life, load);
    } catch (BufferUnderflowException e) {
      return null;
    }
  }

  private static @Nullable List<Stamp> readTags(ByteBuffer in, Stamp wide) {
    List<Stamp> stamps = new ArrayList<>(List.of(wide));
    for (int left = in.getChar(); left > 0; left--) {
      long token = in.getLong();
      byte[] name = new byte[in.getChar()];
      if (name.length == 0) {
        return null;
      }
      in.get(name);
      stamps.add(new Stamp(new Key(new String(name, UTF_8)), token));
    }
    return List.copyOf(stamps);
  }
}
