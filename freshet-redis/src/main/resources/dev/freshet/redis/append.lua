-- ARGV: epoch, records.
return append(ARGV[2])
