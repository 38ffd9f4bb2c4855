package dev.freshet.jdbc.internal.sql;

import dev.freshet.jdbc.internal.sql.Step.Kind;

/**
 * Turns SQL text into a {@link Script}. It errs one way only: a statement is a read if it is known
 * to be one, and whatever is not understood may both write and commit.
 */
public final class Classifier {
  private final Dialect dialect;
  private final ReadOnlyFunctions functions;

  /** Creates a classifier, which any number of threads may share. */
  public Classifier(Dialect dialect, ReadOnlyFunctions functions) {
    this.dialect = dialect;
    this.functions = functions;
  }

  /** Classifies a statement, or several that are separated by semicolons. */
  public Script classify(String text) {
    Script script = new Script();
    Lexer sql = new Lexer(text, dialect);
    for (; !sql.atEnd(); sql.advance()) {
      if (!sql.atEndOfStatement()) {
        statement(sql, script);
        sql.skipStatement();
      }
    }
    return script;
  }

  private void statement(Lexer sql, Script script) {
    String verb = sql.text();
    sql.advance();
    switch (verb) {
      case "select", "with", "values", "table", "(" -> script.add(Step.of(query(sql)));
      case "show" -> script.add(Step.of(Kind.READ));
      case "insert", "update", "delete", "merge", "replace" -> script.add(Step.of(Kind.WRITE));
      case "begin", "start" -> begin(verb, sql, script);
      case "commit" -> end(Kind.COMMIT, sql, script);
      case "rollback" -> end(Kind.ROLLBACK, sql, script);
      case "end" -> end(onPostgres(Kind.COMMIT), sql, script);
      case "abort" -> end(onPostgres(Kind.ROLLBACK), sql, script);
      case "savepoint" -> script.add(new Step(Kind.SAVEPOINT, sql.text()));
      case "release" -> script.add(savepoint(Kind.RELEASE, sql));
      case "prepare" ->
          script.add(Step.of(sql.is("transaction") ? onPostgres(Kind.PREPARE) : Kind.OTHER));
      case "set" -> set(sql, script);
      default -> script.add(Step.of(other(sql)));
    }
  }

  private Kind onPostgres(Kind kind) {
    return dialect == Dialect.POSTGRESQL ? kind : Kind.OTHER;
  }

  private Kind query(Lexer sql) {
    for (; !sql.atEndOfStatement(); sql.advance()) {
      if (mayWrite(sql)) {
        return Kind.WRITE;
      }
    }
    return Kind.READ;
  }

  // FOR UPDATE counts too: whoever locks a row is about to act on what the database holds.
  private boolean mayWrite(Lexer sql) {
    if (sql.is("update") || sql.is("delete") || sql.is("insert") || sql.is("into")) {
      return true;
    }
    // After these keywords comes an alias with a list of columns, or a type with a length.
    return sql.isName()
        && sql.isBeforeBracket()
        && !sql.follows("as")
        && !(sql.follows("with") && dialect != Dialect.OTHER)
        && !sql.follows("recursive")
        && !functions.contains(sql.text(), sql.follows("."));
  }

  private static Kind other(Lexer sql) {
    for (; !sql.atEndOfStatement(); sql.advance()) {
      if (sql.is("begin")) {
        // The body of a routine. Its semicolons and its COMMITs are not this connection's.
        sql.skipAll();
      }
    }
    return Kind.OTHER;
  }

  private void begin(String verb, Lexer sql, Script script) {
    boolean transaction =
        sql.is("transaction")
            || (verb.equals("begin")
                && (dialect == Dialect.POSTGRESQL || sql.atEndOfStatement() || sql.is("work")));
    if (!transaction) {
      script.add(Step.of(Kind.OTHER));
      if (verb.equals("begin")) {
        sql.skipAll(); // A block of procedural code.
      }
      return;
    }
    script.add(Step.of(Kind.BEGIN));
  }

  private static void end(Kind kind, Lexer sql, Script script) {
    if (sql.is("work") || sql.is("transaction")) {
      sql.advance();
    }
    if (kind == Kind.ROLLBACK && sql.take("to")) {
      script.add(savepoint(Kind.ROLLBACK_TO, sql));
    } else if (sql.take("and")) {
      script.add(Step.of(kind));
      if (sql.is("chain")) {
        script.add(Step.of(Kind.BEGIN));
      }
    } else {
      // Anything more, such as COMMIT PREPARED, is about some other transaction.
      boolean plain = sql.atEndOfStatement() || sql.is("no") || sql.is("release");
      script.add(Step.of(plain ? kind : Kind.OTHER));
    }
  }

  private static Step savepoint(Kind kind, Lexer sql) {
    sql.take("savepoint");
    return new Step(kind, sql.text());
  }

  private void set(Lexer sql, Script script) {
    // Most settings commit on H2, and these do on MySQL. SET STATEMENT wraps any statement.
    boolean mayCommit =
        dialect.isMySqlFamily()
            ? sql.is("password") || sql.is("default") || sql.is("statement")
            : dialect.commitsImplicitly() && !sql.is('@') && !sql.is("autocommit");
    Kind kind = mayCommit ? Kind.OTHER : Kind.READ;
    int stepsBefore = script.steps().size();
    for (boolean ours = true; !sql.atEndOfStatement(); ) {
      if (ours && dialect.commitsImplicitly() && sql.take("autocommit")) {
        script.add(Step.of(autoCommit(sql)));
        continue;
      }
      if (dialect.hasDirtyReads() && sql.text().endsWith("uncommitted")) {
        script.add(Step.of(Kind.DIRTY_READS));
      }
      // An imported snapshot is older than this transaction, so nothing read from it may be stored.
      if (kind == Kind.READ && (sql.is("snapshot") || mayWrite(sql))) {
        kind = Kind.WRITE;
      }
      ours = sql.is(',') || (ours && !sql.is("global") && !sql.is("persist"));
      sql.advance();
    }
    if (kind != Kind.READ || script.steps().size() == stepsBefore) {
      script.add(Step.of(kind));
    }
  }

  private static Kind autoCommit(Lexer sql) {
    while (sql.is(':') || sql.is('=') || sql.is("to")) {
      sql.advance();
    }
    return switch (sql.text()) {
      case "1", "on", "true" -> Kind.AUTO_COMMIT_ON;
      case "0", "off", "false" -> Kind.AUTO_COMMIT_OFF;
      default -> Kind.OTHER;
    };
  }
}
