package dev.freshet.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.spi.Key;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.State;
import java.nio.ByteBuffer;

/** An item with its bookkeeping. Its bytes are a stored format, which later releases must read. */
final class Stored {
  /** The holder of an item that several flushers may still overwrite. */
  static final long SEVERAL = 0;

  private static final int FIXED_BYTES = 1 + 7 * Long.BYTES + 2 * Integer.BYTES;

  final String entry;
  State state = State.WAITING;

  /** Orders the items of one state: since when it has waited or been dead, or when it is due. */
  long rank;

  long version;
  long amount;

  /** Its version when the unsettled batch took it, or 0 if that has not. */
  long versionTaken;

  long amountTaken;
  long holder;

  /** 0 if there is no hold. */
  long heldUntil;

  int rejections;
  String reason = "";
  byte[] payload = {};

  Stored(String entry) {
    this.entry = entry;
  }

  Stored(String entry, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    this.entry = entry;
    state = stateOf(in.get());
    rank = in.getLong();
    version = in.getLong();
    amount = in.getLong();
    versionTaken = in.getLong();
    amountTaken = in.getLong();
    holder = in.getLong();
    heldUntil = in.getLong();
    rejections = in.getInt();
    byte[] text = new byte[in.getInt()];
    payload = new byte[in.get(text).remaining()];
    in.get(payload);
    reason = new String(text, UTF_8);
  }

  private static State stateOf(byte initial) {
    return switch (initial) {
      case 'W' -> State.WAITING;
      case 'R' -> State.RETRYING;
      case 'H' -> State.HELD;
      default -> State.DEAD;
    };
  }

  byte[] toBytes() {
    byte[] text = reason.getBytes(UTF_8);
    return ByteBuffer.allocate(FIXED_BYTES + text.length + payload.length)
        .put((byte) state.name().charAt(0))
        .putLong(rank)
        .putLong(version)
        .putLong(amount)
        .putLong(versionTaken)
        .putLong(amountTaken)
        .putLong(holder)
        .putLong(heldUntil)
        .putInt(rejections)
        .putInt(text.length)
        .put(text)
        .put(payload)
        .array();
  }

  void moveTo(State state, long rank) {
    this.state = state;
    this.rank = rank;
    this.reason = "";
  }

  void leaveBatch() {
    versionTaken = 0;
    amountTaken = 0;
  }

  Item toItem() {
    return new Item(new Key(entry), payload, amount, amountTaken, rejections, reason);
  }
}
