-- ARGV: epoch, token, ttl, then for each key the token of the value that it replaces.
local lease, entries = LEASE .. ARGV[2], {}
for i, key in ipairs(KEYS) do
  local kind, bytes = read(key)
  if not kind or kind == VALUE and tokenOf(bytes) == ARGV[3 + i] then
    bytes = put(key, lease, now() + ARGV[3]) and lease or noRoom()
  end
  entries[i] = bytes
end
return entries
