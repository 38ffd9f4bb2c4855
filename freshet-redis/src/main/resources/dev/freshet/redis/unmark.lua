-- ARGV: epoch, writer.
return unmark(#KEYS, ARGV[2])
