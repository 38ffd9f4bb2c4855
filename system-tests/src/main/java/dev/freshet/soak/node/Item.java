package dev.freshet.soak.node;

/** A row of about 250 bytes. */
record Item(int id, long version, String body) {}
