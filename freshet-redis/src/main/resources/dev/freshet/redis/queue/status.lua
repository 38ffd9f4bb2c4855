-- ARGV: epoch, 0.
local due = redis.call('EXISTS', BATCH) == 1 or isDue(RETRYING) or isDue(HELD)
return {
  math.max(instant, head.version),
  redis.call('ZCARD', WAITING),
  redis.call('ZCARD', RETRYING),
  redis.call('ZCARD', HELD),
  redis.call('ZCARD', DEAD),
  firstRank(WAITING) or -1,
  due and 1 or 0,
  head.turnUntil > instant and 1 or 0,
}
