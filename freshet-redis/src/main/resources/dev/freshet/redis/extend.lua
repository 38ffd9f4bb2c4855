-- ARGV: epoch, token, ttl.
local token, ttl = ARGV[2], ARGV[3]
for _, key in ipairs(KEYS) do
  local kind, bytes = read(key)
  local others, last, found = otherWriters(kind, bytes, token)
  if found then
    putMark(key, others, last, token, ttl)
  elseif kind == LEASE and tokenOf(bytes) == token then
    put(key, bytes, now() + ttl)
  end
end
