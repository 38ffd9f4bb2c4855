package dev.freshet.internal.behind;

import dev.freshet.internal.value.ValueFormat;
import dev.freshet.spi.WriteQueue.Item;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * What is queued for a key. This is stored user data, so every later release must read it: a
 * version byte, a kind byte, the value's format id (8 bytes), the key's length (4 bytes), the key,
 * and the value. The key is in the built-in encoding, because its text may be hashed.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
public record Payload(byte kind, long format, byte[] key, byte[] value) {
  /** A value in the built-in encoding. */
  static final byte PUT = 'P';

  /** A value as the cache's codec wrote it. */
  static final byte CODED_PUT = 'C';

  static final byte REMOVE = 'R';

  /** A counter's key. The sum is the item's amount. */
  static final byte DELTA = 'D';

  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 2 + Long.BYTES + Integer.BYTES;

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + key.length + value.length);
    return out.put(VERSION)
        .put(kind)
        .putLong(format)
        .putInt(key.length)
        .put(key)
        .put(value)
        .array();
  }

  static Payload parse(byte[] bytes) throws Undecodable {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER_BYTES || in.get() != VERSION) {
      throw new Undecodable("It is damaged, or from a later release of Freshet.");
    }
    byte kind = in.get();
    long format = in.getLong();
    int keyEnd = HEADER_BYTES + in.getInt();
    if (keyEnd < HEADER_BYTES || keyEnd > bytes.length) {
      throw new Undecodable("It is damaged.");
    }
    return new Payload(
        kind,
        format,
        Arrays.copyOfRange(bytes, HEADER_BYTES, keyEnd),
        Arrays.copyOfRange(bytes, keyEnd, bytes.length));
  }

  /**
   * Shows an item's change with no need for the application's classes: JSON, "remove", a signed
   * delta, or bytes in hexadecimal.
   */
  public static String describe(Item item) {
    try {
      Payload payload = parse(item.payload());
      return switch (payload.kind) {
        case PUT -> ValueFormat.toJson(payload.value, List.of());
        case REMOVE -> "remove";
        case DELTA -> (item.amount() < 0 ? "" : "+") + item.amount();
        default -> "0x" + HexFormat.of().formatHex(payload.value);
      };
    } catch (Undecodable | IOException e) {
      return "0x" + HexFormat.of().formatHex(item.payload());
    }
  }
}
