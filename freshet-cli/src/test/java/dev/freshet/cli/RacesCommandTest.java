package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.races.KnownPolicy;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RacesCommandTest {
  private record Run(int status, String out, String err) {}

  @Test
  void theManualShowsTheTableThatIsFound() throws IOException {
    String out = races().out();

    assertThat(out.lines()).allMatch(line -> line.length() <= 80);
    assertThat(out).containsPattern("\nfreshet( +safe){9}\n");
    assertThat(manual()).contains(out.substring(0, out.indexOf("\nExplored")));
  }

  @Test
  void theManualShowsTheTimelineThatIsFound() throws IOException {
    String out = races("delete-after").out();

    assertThat(manual())
        .contains(out.substring(out.indexOf("slow reader"), out.indexOf("\ntwo writers")));
  }

  @ParameterizedTest
  @EnumSource(names = "FRESHET", mode = EnumSource.Mode.EXCLUDE)
  void timelinesFitATerminal(KnownPolicy policy) {
    String out = races(policy.id()).out();

    assertThat(out).contains(policy.title(), "t1", "database", "cache");
    assertThat(out.lines()).allMatch(line -> line.length() <= 80);
  }

  @Test
  void thePageFetchesNothingAndEveryLinkLeadsSomewhere() {
    String page = races("write-behind", "--format", "html").out();

    List<String> links =
        Pattern.compile("href=\"(.*?)\"")
            .matcher(page)
            .results()
            .map(link -> link.group(1))
            .toList();
    assertThat(links)
        .hasSize(11)
        .allMatch(link -> page.contains("id=\"" + link.substring(1) + '"'));
    assertThat(page).doesNotContain("src=", "url(", "<script").contains("the writer&#39;s process");
  }

  @Test
  void mermaidIsOneDiagramWithItsSyntaxEscaped() {
    String diagram = races("delete-after", "--format", "mermaid").out();

    assertThat(diagram)
        .startsWith("sequenceDiagram\n")
        .contains("participant next_reader as next reader", "writer->>cache: t");
    assertThat(diagram.replaceAll("#\\d+;", "")).doesNotContain(";", "#");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sometimes | Choose from delete-before, delete-after",
        "--format pdf | Choose from text, mermaid, html",
        "--stall 0 | from 1 to 15000",
        "--stall soon | is not an int",
        "leases freshet | Unmatched argument",
        "a\033[2Jb | a\\u001B[2Jb"
      })
  void aMistakeGetsOneLine(String line, String message) {
    Run run = races(line.split(" "));

    assertThat(run.err()).contains(message).hasLineCount(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(2);
  }

  private static String manual() throws IOException {
    return Files.readString(Path.of("../docs/races.md"));
  }

  private static Run races(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] line = new String[arguments.length + 1];
    line[0] = "races";
    System.arraycopy(arguments, 0, line, 1, arguments.length);
    int status =
        FreshetCommand.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(line);
    return new Run(status, out.toString(), err.toString());
  }
}
