-- ARGV: epoch, token, ttl.
local deadline, entries = now() + ARGV[3], {}
for i, key in ipairs(KEYS) do
  local kind, bytes = read(key)
  if not kind then
    bytes = putValue(key, ARGV[2], '', deadline) or noRoom()
  elseif kind == VALUE and struct.unpack('>I6', bytes, TOKEN_END + 1) < deadline then
    bytes = putValue(key, tokenOf(bytes), string.sub(bytes, DEADLINE_END + 1), deadline) or bytes
  end
  entries[i] = bytes
end
return entries
