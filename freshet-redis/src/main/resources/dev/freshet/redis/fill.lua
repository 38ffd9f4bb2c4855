-- ARGV: epoch, then for each key the expected token, the new token, the ttl and the payload.
for i, key in ipairs(KEYS) do
  local expected, token, ttl, payload = unpack(ARGV, 4 * i - 2, 4 * i + 1)
  local kind, bytes = read(key)
  if (kind == LEASE or kind == VALUE) and tokenOf(bytes) == expected
      and not putValue(key, token, payload, now() + ttl) then
    -- No room. Other readers must not be left waiting for the lease.
    redis.call('DEL', key)
  end
end
