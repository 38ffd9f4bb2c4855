-- ARGV: epoch, 0, the state's initial, offset, limit.
return showAll(redis.call('ZRANGE', LINES[ARGV[3]], ARGV[4], ARGV[4] + ARGV[5] - 1))
