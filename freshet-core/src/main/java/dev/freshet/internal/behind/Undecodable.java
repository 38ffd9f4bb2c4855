package dev.freshet.internal.behind;

/** This node cannot tell what a queued item means. The message holds none of its data. */
final class Undecodable extends Exception {
  Undecodable(String why) {
    super(why, null, false, false);
  }
}
