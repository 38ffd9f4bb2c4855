package dev.freshet.internal.behind;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** What a writer's exception says about whose fault it was. */
enum Blame {
  /** The database refused what it was given. */
  ROW,
  /** Nothing to do with the rows, it seems. The write may still land. */
  OUTAGE,
  UNKNOWN;

  private static final int DEEPEST_CAUSE = 20;

  /** SQLSTATE classes: truncation, bad data, a constraint, a check option, and triggers' errors. */
  private static final Set<String> ROW_STATES = Set.of("01", "22", "23", "27", "44", "45", "P0");

  /** The connection, a forced rollback, resources, a lock timeout, and an operator's doing. */
  private static final Set<String> OUTAGE_STATES =
      Set.of("08", "40", "53", "55P03", "57", "58", "70");

  /** MariaDB gives it the state that says nothing, HY000. */
  private static final int LOCK_WAIT_TIMEOUT = 1205;

  static Blame of(Throwable failure) {
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(DEEPEST_CAUSE)
            .toList();
    // States before types: MariaDB's driver calls whatever it does not know a connection failure.
    if (causes.stream().anyMatch(cause -> hasState(cause, OUTAGE_STATES) || isLockTimeout(cause))) {
      return OUTAGE;
    }
    if (causes.stream().anyMatch(cause -> hasState(cause, ROW_STATES))) {
      return ROW;
    }
    if (causes.stream().anyMatch(Blame::hasOutageType)) {
      return OUTAGE;
    }
    return failure instanceof IllegalArgumentException ? ROW : UNKNOWN;
  }

  private static boolean hasState(Throwable cause, Set<String> prefixes) {
    String state = cause instanceof SQLException sql ? sql.getSQLState() : null;
    return state != null && prefixes.stream().anyMatch(state::startsWith);
  }

  private static boolean isLockTimeout(Throwable cause) {
    return cause instanceof SQLException sql
        && sql.getErrorCode() == LOCK_WAIT_TIMEOUT
        && "HY000".equals(sql.getSQLState());
  }

  private static boolean hasOutageType(Throwable cause) {
    return cause instanceof SQLTransientException
        || cause instanceof SQLRecoverableException
        || (cause instanceof IOException && !isAboutEncoding(cause))
        || cause instanceof TimeoutException
        || cause instanceof InterruptedException;
  }

  private static boolean isAboutEncoding(Throwable cause) {
    return cause instanceof JsonProcessingException
        || cause instanceof CharacterCodingException
        || cause instanceof ObjectStreamException;
  }
}
