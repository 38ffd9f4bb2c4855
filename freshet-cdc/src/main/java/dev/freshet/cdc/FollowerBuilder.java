package dev.freshet.cdc;

import static java.util.Objects.requireNonNull;

import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures a follower. Not thread-safe. */
public final class FollowerBuilder {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");

  private final String url;
  private final Map<String, String> credentials = new HashMap<>();
  private final List<Mapping> mappings = new ArrayList<>();
  private @Nullable String name;
  private Consumer<FollowerStats> listener = stats -> {};

  FollowerBuilder(String url) {
    this.url = requireNonNull(url, "The database's URL");
  }

  /** The database's user, in place of any in the URL. */
  public FollowerBuilder user(String user) {
    credentials.put("user", requireNonNull(user, "user"));
    return this;
  }

  /** The user's password, in place of any in the URL. */
  public FollowerBuilder password(String password) {
    credentials.put("password", requireNonNull(password, "password"));
    return this;
  }

  /**
   * Followers of one database that have the same name stand in for each other, so they must have
   * the same mappings and store. The node's namespace by default.
   */
  public FollowerBuilder name(String name) {
    if (!NAME.matcher(requireNonNull(name, "name")).matches()) {
      throw new IllegalArgumentException(
          "A follower's name must be 1 to 64 letters, digits, dots, dashes or underscores.");
    }
    this.name = name;
    return this;
  }

  /** Adds a mapping. A table may have any number. */
  public FollowerBuilder map(Mapping mapping) {
    mappings.add(requireNonNull(mapping, "mapping"));
    return this;
  }

  /** Adds a listener for changes of state. It runs on the follower's threads, and must be quick. */
  public FollowerBuilder listener(Consumer<? super FollowerStats> listener) {
    this.listener = this.listener.andThen(listener);
    return this;
  }

  /**
   * Starts following, on daemon threads. Returns once changes arrive or another follower is found
   * to be active, and after a minute at the latest. From then on it retries whatever goes wrong.
   *
   * @throws SetupException if a setting, privilege, table or replica identity is missing
   * @throws FreshetException if the database cannot be reached, or its change log cannot be read
   */
  public Follower start(Freshet freshet) {
    if (mappings.isEmpty()) {
      throw new IllegalStateException("The follower has no mappings. Add some with map.");
    }
    String chosen = Objects.requireNonNullElse(name, freshet.namespace());
    var address = new Address(url, credentials);
    return Follower.start(
        new Assignment(freshet, address, chosen, List.copyOf(mappings)), listener);
  }

  /**
   * Removes what the follower with this {@link #name} keeps in the database: its position and, on
   * PostgreSQL, its slot and publication. Do this when it is retired, as a slot holds WAL for ever.
   *
   * @return whether there was anything to remove
   * @throws FreshetException if that follower is active, or the database cannot be reached
   */
  public boolean remove() {
    if (name == null) {
      throw new IllegalStateException("Say which follower to remove, with name.");
    }
    var address = new Address(url, credentials);
    try (Sql sql = address.connect()) {
      ChangeLog log = ChangeLog.of(address, sql, Assignment.id(address, name));
      if (!log.tryLock()) {
        throw new FreshetException(
            "Follower '%s' is active. Stop it, and those that stand by, first.".formatted(name));
      }
      boolean hadRow = new Bookmark(sql, log, name).delete();
      return log.unsubscribe() || hadRow;
    } catch (SQLException e) {
      throw address.failure(e);
    }
  }
}
