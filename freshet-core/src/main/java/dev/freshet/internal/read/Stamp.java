package dev.freshet.internal.read;

import dev.freshet.spi.Key;

/**
 * Something that a value depends on, a tag or another entry, and the token that it had. A write
 * drops the token, and tokens never come back, so a match proves that there was no write.
 */
record Stamp(Key key, long token) {}
