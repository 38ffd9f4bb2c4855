package dev.freshet.testkit.history;

import org.jspecify.annotations.Nullable;

/**
 * A read that broke the promise.
 *
 * @param journal the name of the reader's journal
 * @param missed the oldest write that it should have seen, or null if it saw uncommitted data
 */
public record Violation(String journal, Event read, @Nullable Write missed) {}
