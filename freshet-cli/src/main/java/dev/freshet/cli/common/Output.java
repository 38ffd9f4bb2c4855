package dev.freshet.cli.common;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command's results, as text or JSON, and its notes on standard error. All of it is escaped. */
public final class Output {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON, one document on each line.")
  private boolean json;

  /** Prints the result as one line of JSON, or else the text that stands for it. */
  public void print(Object result, Supplier<List<String>> text) {
    for (String line : json ? List.of(toJson(result)) : text.get()) {
      spec.commandLine().getOut().println(Terminal.escape(line));
    }
  }

  /** Progress, or a remark that is no part of the result. */
  public void note(String line) {
    spec.commandLine().getErr().println(Terminal.escape(line));
  }

  /** Whether whoever read the results has gone, as {@code head} does. */
  public boolean isClosed() {
    // The stream keeps a failure to itself, so the writer on top of it never hears of one.
    return System.out.checkError();
  }

  /** Lines up rows of equal length in columns. */
  public static List<String> table(List<? extends List<?>> rows) {
    List<StringBuilder> lines = rows.stream().map(row -> new StringBuilder()).toList();
    for (int column = 0; column < rows.get(0).size(); column++) {
      int start =
          column == 0 ? 0 : 2 + lines.stream().mapToInt(StringBuilder::length).max().orElse(0);
      for (int i = 0; i < rows.size(); i++) {
        StringBuilder line = lines.get(i);
        line.append(" ".repeat(start - line.length())).append(rows.get(i).get(column));
      }
    }
    return new ArrayList<>(lines.stream().map(line -> line.toString().stripTrailing()).toList());
  }

  /** In the two largest units that it has. */
  public static String duration(Duration time) {
    if (time.toHours() > 0) {
      return time.toHours() + " h " + time.toMinutesPart() + " min";
    } else if (time.toMinutes() > 0) {
      return time.toMinutes() + " min " + time.toSecondsPart() + " s";
    }
    return time.toSeconds() > 0
        ? String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1e3)
        : String.format(Locale.ROOT, "%.2f ms", time.toNanos() / 1e6);
  }

  private static String toJson(Object result) {
    try {
      return JSON.writeValueAsString(result);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
