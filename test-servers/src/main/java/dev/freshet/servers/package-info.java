/**
 * Private servers and faults for tests and benchmarks. Each server listens on a free loopback port,
 * keeps its files in a temporary directory, and is removed when closed or when the JVM exits.
 */
@NullMarked
package dev.freshet.servers;

import org.jspecify.annotations.NullMarked;
