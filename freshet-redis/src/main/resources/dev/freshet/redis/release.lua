-- ARGV: epoch, token.
for _, key in ipairs(KEYS) do
  local kind, bytes = read(key)
  if kind == LEASE and tokenOf(bytes) == ARGV[2] then
    redis.call('DEL', key)
  end
end
