package dev.freshet.bench;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Measurement;
import dev.freshet.bench.measure.Workload;
import java.util.List;

/**
 * One table of the report.
 *
 * @param warmUpSeconds how long each fork runs before it is measured
 * @param rivals the contenders whose ratios matter most, which get three forks each
 * @param others contenders that are there for scale, and get one, to keep a run short
 */
record Scenario(
    String name,
    String title,
    Measurement measurement,
    Workload workload,
    double warmUpSeconds,
    List<Contender> rivals,
    List<Contender> others) {}
