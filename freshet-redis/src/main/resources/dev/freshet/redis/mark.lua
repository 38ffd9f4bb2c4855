-- ARGV: epoch, writer, ttl.
mark(#KEYS, ARGV[2], ARGV[3])
