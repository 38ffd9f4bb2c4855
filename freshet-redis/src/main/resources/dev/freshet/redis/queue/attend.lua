-- ARGV: epoch, 0, format, turn, life, stay.
if head.turn == ARGV[4] and head.turnUntil ~= 0 then
  setHead('turnUntil', instant + ARGV[5])
end
redis.call('ZADD', FLUSHERS, instant + ARGV[6], ARGV[3])
redis.call('ZREMRANGEBYSCORE', FLUSHERS, '-inf', instant)
return redis.call('ZRANGE', FLUSHERS, 0, -1)
