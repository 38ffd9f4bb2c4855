/** The ways to measure one contender under one workload, each in a JVM of its own. */
@NullMarked
package dev.freshet.bench.measure;

import org.jspecify.annotations.NullMarked;
