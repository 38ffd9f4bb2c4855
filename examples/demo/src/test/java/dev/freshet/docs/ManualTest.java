package dev.freshet.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
  private static final String SOURCE = "  // sample: sum\n  a +\n    b\n  // end sample\n";

  @TempDir Path checkout;

  @Test
  void everySampleMatchesItsSourceAndEveryLinkResolves() throws IOException {
    assertThat(Manual.problemsUnder(Path.of("../..").toRealPath())).isEmpty();
  }

  @Test
  void acceptsASampleAtAnotherIndentation() throws IOException {
    assertThat(problems("<!-- sample: sum -->\n```java\na +\n  b\n```", SOURCE)).isEmpty();
  }

  @Test
  void findsSamplesThatAreUnlabelledUnknownOrDifferent() throws IOException {
    String page =
        """
        ```java
        ```
        <!-- sample: product -->
        ```java
        ```
        <!-- sample: sum -->
        ```java
        a +
        b
        ```
        """;

    assertThat(problems(page, SOURCE))
        .containsExactly(
            "README.md:1: a Java block needs <!-- sample: NAME --> on the line above",
            "README.md:4: no source has '// sample: product'",
            "README.md:7: sample sum differs from its source:\na +\n  b");
  }

  @Test
  void findsSamplesThatShareANameOrNeverEnd() throws IOException {
    assertThat(problems("", SOURCE + SOURCE + "// sample: open\n"))
        .containsExactly(
            "A.java:5: another sample is also named sum",
            "A.java:9: sample open has no '// end sample'");
  }

  @Test
  void findsLinksToMissingFilesAndHeadings() throws IOException {
    String page =
        """
        # The `get` call, explained
        [a](#the-get-call-explained) [b](A.java) [c](https://example.com/gone) `[d](code.md)`
        [e](docs/gone.md) [f](README.md#gone)
        """;

    assertThat(problems(page, SOURCE))
        .containsExactly(
            "README.md:3: there is no file docs/gone.md",
            "README.md:3: there is no heading README.md#gone");
  }

  private List<String> problems(String readme, String source) throws IOException {
    Files.createDirectory(checkout.resolve("docs"));
    Files.writeString(checkout.resolve("README.md"), readme);
    Files.writeString(checkout.resolve("A.java"), source);
    return Manual.problemsUnder(checkout);
  }
}
