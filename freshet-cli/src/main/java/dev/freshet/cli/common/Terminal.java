package dev.freshet.cli.common;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes text from elsewhere fit to print. */
public final class Terminal {
  /** Controls, invisible formatting such as direction overrides, line breaks, and half a pair. */
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Cs}]");

  private static final Pattern LOGIN = Pattern.compile("(?s)(?<=://).*(?=@)");
  private static final Pattern PASSWORD = Pattern.compile("(?i)(?<=password=|login=)[^&;\\s']*");

  private Terminal() {}

  /** Replaces what a terminal would act on with escapes that are also valid in a JSON string. */
  public static String escape(String text) {
    return UNSAFE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(hex(match.group())));
  }

  /** A failure as one line. */
  public static String message(Throwable failure) {
    String line = String.valueOf(failure.getMessage()).replaceAll("\\s*\\R\\s*", " ");
    return escape(PASSWORD.matcher(line).replaceAll("***"));
  }

  /** Hides the login of any URI, for a message that may quote the command's arguments. */
  public static String withoutLogins(String text) {
    return LOGIN.matcher(text).replaceAll("***");
  }

  private static String hex(String characters) {
    return characters.chars().mapToObj("\\u%04X"::formatted).collect(Collectors.joining());
  }
}
