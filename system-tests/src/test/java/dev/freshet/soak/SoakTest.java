package dev.freshet.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakTest {
  private final StringWriter output = new StringWriter();

  @Test
  void aShortRunWithFaultsFindsNothingStale() {
    int status = soak("12 --seed 1 --rate 20000");

    assertThat(status).as("%s", output).isZero();
    assertThat(lastLine())
        .matches("PASS: reads=\\d{3,} writes=\\d{2,} faults=[1-9]\\d* stale=0 .*")
        .containsPattern(" audits=[1-9]");
  }

  @Test
  void handWrittenCacheAsideIsCaughtServingStaleReads() {
    int status = soak("6 --seed 1 --rate 10000 --policy cache-aside");

    assertThat(status).as("%s", output).isEqualTo(1);
    assertThat(lastLine()).matches("FAIL: .* stale=[1-9]\\d* .*");
    assertThat(output.toString()).contains("Stale read of row").doesNotContain("exception");
  }

  @ParameterizedTest
  @CsvSource({
    "0, at least 1",
    "--rate 5, at least 1000",
    "--policy none, choose freshet or cache-aside",
    "--policy cache-aside --topology cluster, standalone topology only"
  })
  void wrongOptionsAreRefusedWithTheReason(String arguments, String reason) {
    assertThat(soak(arguments)).isEqualTo(2);
    assertThat(output.toString()).contains(reason);
  }

  private int soak(String arguments) {
    var out = new PrintWriter(output, true);
    int status = Soak.command().setOut(out).setErr(out).execute(arguments.split(" "));
    System.out.print(output);
    return status;
  }

  private String lastLine() {
    return output.toString().lines().reduce((earlier, later) -> later).orElseThrow();
  }
}
