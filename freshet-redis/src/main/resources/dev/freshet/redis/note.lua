-- ARGV: epoch, text, ttl. Nothing looks at the token, so the epoch will do for one.
putValue(KEYS[1], ARGV[1], ARGV[2], now() + ARGV[3])
