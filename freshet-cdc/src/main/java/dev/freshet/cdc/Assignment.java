package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import dev.freshet.Freshet;
import dev.freshet.internal.value.Digest;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** What a follower was asked to do. */
record Assignment(Freshet freshet, Address address, String name, List<Mapping> mappings) {
  /** Slots and MariaDB's locks belong to the whole server, so their name includes the database. */
  static String id(Address address, String name) {
    String readable = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    return "freshet_%.40s_%.8s".formatted(readable, hash(address.database + '/' + name));
  }

  ChangeLog log(Sql sql) throws SQLException {
    return ChangeLog.of(address, sql, id(address, name));
  }

  /**
   * A saved position vouches only for the mappings, namespace and tables that it was saved with.
   */
  String fingerprint(String signature) {
    return ownFingerprint() + hash(signature);
  }

  /** Whether a saved fingerprint is of other mappings, or another namespace. */
  boolean differsFrom(String fingerprint) {
    return !fingerprint.isEmpty() && !fingerprint.startsWith(ownFingerprint());
  }

  private String ownFingerprint() {
    String sorted = mappings.stream().map(Mapping::toString).sorted().collect(joining("\n"));
    return hash(freshet.namespace() + '\n' + sorted);
  }

  private static String hash(String text) {
    return HexFormat.of().formatHex(Digest.sha256(text), 0, 16);
  }
}
