package dev.freshet.bench;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Measurement;
import dev.freshet.bench.measure.Workload;
import java.util.List;

/**
 * One table of the report.
 *
 * @param warmUpSeconds how long each fork runs before it is measured; 0 if nothing is timed
 */
record Scenario(
    String name,
    String title,
    Measurement measurement,
    Workload workload,
    double warmUpSeconds,
    List<Contender> contenders) {}
