-- KEYS: the set of the queues' names. ARGV: epoch, and a name to add, if any.
if ARGV[2] then
  return redis.call('SADD', KEYS[1], ARGV[2])
end
return redis.call('SMEMBERS', KEYS[1])
