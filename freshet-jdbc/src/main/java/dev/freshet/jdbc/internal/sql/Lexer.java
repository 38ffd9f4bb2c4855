package dev.freshet.jdbc.internal.sql;

import java.util.Locale;

/**
 * A cursor over the tokens of SQL text. It knows only enough to keep strings, quoted names and
 * comments from being taken for keywords. An unterminated one runs to the end of the text.
 */
final class Lexer {
  private enum Token {
    WORD,
    QUOTED_NAME,
    STRING,
    SYMBOL,
    END
  }

  private final String sql;
  private final Dialect dialect;
  private Token token = Token.END;
  private int start;
  private int end;
  private int previousStart;
  private int previousEnd;

  /** Starts on the first token. */
  Lexer(String sql, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    advance();
  }

  boolean atEnd() {
    return token == Token.END;
  }

  boolean atEndOfStatement() {
    return atEnd() || is(';');
  }

  boolean isName() {
    return token == Token.WORD || token == Token.QUOTED_NAME;
  }

  boolean is(char symbol) {
    return token == Token.SYMBOL && sql.charAt(start) == symbol;
  }

  boolean is(String keyword) {
    return matches(start, end, keyword);
  }

  boolean follows(String keyword) {
    return matches(previousStart, previousEnd, keyword);
  }

  private boolean matches(int from, int to, String keyword) {
    return to - from == keyword.length() && sql.regionMatches(true, from, keyword, 0, to - from);
  }

  /** Moves past the keyword, if it is the current token. */
  boolean take(String keyword) {
    boolean found = is(keyword);
    if (found) {
      advance();
    }
    return found;
  }

  /** Whether the next token opens a bracket, as it does after the name of a function. */
  boolean isBeforeBracket() {
    int next = skipBlanks(end);
    return next < sql.length() && sql.charAt(next) == '(';
  }

  /** The current token in lower case, without its quotes. */
  String text() {
    int quote = (token == Token.QUOTED_NAME || token == Token.STRING) && end - start > 1 ? 1 : 0;
    return sql.substring(start + quote, end - quote).toLowerCase(Locale.ROOT);
  }

  void skipStatement() {
    if (!atEnd() && sql.indexOf(';', start) < 0) {
      skipAll();
    }
    while (!atEndOfStatement()) {
      advance();
    }
  }

  void skipAll() {
    end = sql.length();
    advance();
  }

  void advance() {
    previousStart = start;
    previousEnd = end;
    start = skipBlanks(end);
    if (start == sql.length()) {
      set(Token.END, start);
      return;
    }
    char first = sql.charAt(start);
    if (first == '\'') {
      set(Token.STRING, afterQuoted(start, dialect.isMySqlFamily()));
    } else if (first == '"' || (first == '`' && dialect != Dialect.POSTGRESQL)) {
      set(Token.QUOTED_NAME, afterQuoted(start, first == '"' && dialect.isMySqlFamily()));
    } else if (first == '$' && !dialect.isMySqlFamily()) {
      readDollarQuoted();
    } else if (isWordPart(first)) {
      readWord();
    } else {
      set(Token.SYMBOL, start + 1);
    }
  }

  private void set(Token token, int end) {
    this.token = token;
    this.end = end;
  }

  private void readWord() {
    int at = start;
    while (at < sql.length() && (isWordPart(sql.charAt(at)) || sql.charAt(at) == '$')) {
      at++;
    }
    set(Token.WORD, at);
    if (dialect == Dialect.POSTGRESQL && is("E") && sql.startsWith("'", at)) {
      set(Token.STRING, afterQuoted(at, true));
    }
  }

  private void readDollarQuoted() {
    int at = start + 1;
    while (at < sql.length() && isWordPart(sql.charAt(at))) {
      at++;
    }
    if (sql.startsWith("$", at)) {
      set(Token.STRING, after(sql.substring(start, at + 1), at + 1));
    } else {
      set(Token.SYMBOL, start + 1);
    }
  }

  private int afterQuoted(int open, boolean backslashEscapes) {
    char quote = sql.charAt(open);
    int at = open + 1;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (c == quote && (at + 1 == sql.length() || sql.charAt(at + 1) != quote)) {
        return at + 1;
      }
      at += c == quote || (c == '\\' && backslashEscapes) ? 2 : 1;
    }
    return sql.length();
  }

  private int skipBlanks(int from) {
    int at = from;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (c <= ' ') {
        at++;
      } else if (isWordPart(c)) {
        break;
      } else if (startsLineComment(at)) {
        at = afterLine(at);
      } else if (sql.startsWith("/*", at)) {
        at = afterComment(at);
      } else {
        break;
      }
    }
    return at;
  }

  private boolean startsLineComment(int at) {
    if (dialect.isMySqlFamily()) {
      return sql.charAt(at) == '#'
          || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '));
    }
    return sql.startsWith("--", at) || (dialect == Dialect.H2 && sql.startsWith("//", at));
  }

  private int afterLine(int from) {
    int at = from;
    while (at < sql.length()
        && sql.charAt(at) != '\n'
        && (sql.charAt(at) != '\r' || dialect.isMySqlFamily())) {
      at++;
    }
    return at;
  }

  private int afterComment(int open) {
    int at = open + 2;
    if (dialect.isMySqlFamily()) {
      if (!sql.startsWith("!", at) && !sql.startsWith("M!", at)) {
        return after("*/", at);
      }
      // The server runs what such a comment holds, after a version number.
      at = after("!", at);
      while (at < sql.length() && Character.isDigit(sql.charAt(at))) {
        at++;
      }
      return at;
    }
    for (int depth = 1; depth > 0 && at < sql.length(); ) {
      int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    }
    return at;
  }

  private int after(String terminator, int from) {
    int found = sql.indexOf(terminator, from);
    return found < 0 ? sql.length() : found + terminator.length();
  }

  private static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || (c >= '0' && c <= '9')
        || c == '_'
        || c > 127;
  }
}
