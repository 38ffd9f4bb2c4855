-- KEYS: the entries, then the log. ARGV: epoch, records, writer, ttl.
mark(#KEYS - 1, ARGV[3], ARGV[4])
return append(ARGV[2])
