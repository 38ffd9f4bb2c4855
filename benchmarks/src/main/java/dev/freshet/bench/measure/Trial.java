package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Contender;
import java.util.List;

/**
 * Everything that one forked JVM needs in order to measure one contender.
 *
 * @param redisUri an empty Redis
 * @param jdbcUrl an empty database, if the workload asks for one
 */
public record Trial(
    Contender contender,
    Workload workload,
    String redisUri,
    String jdbcUrl,
    long warmUpMillis,
    long measureMillis,
    List<String> jvmOptions) {}
