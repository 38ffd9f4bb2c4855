package dev.freshet.testkit.simulator;

/** A broken promise, with what led up to it if the run kept a {@link Timeline}. */
record Violation(String what, String timeline) {}
