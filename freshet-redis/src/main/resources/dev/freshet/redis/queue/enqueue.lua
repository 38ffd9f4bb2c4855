-- ARGV, after those of invalidate.lua: capacity, deadline, and for each change its entry, payload
-- and delta.
local MAX_AMOUNT = 2 ^ 52

local function receipt(admission, logTail)
  return {admission, instant, redis.call('ZCARD', WAITING), logTail}
end

if instant > tonumber(ARGV[5]) then
  return receipt('LATE')
end

local entries, items, size = {}, {}, redis.call('HLEN', ITEMS)
for at = 6, #ARGV, 3 do
  entries[#entries + 1] = ARGV[at]
end
for i, bytes in ipairs(redis.call('HMGET', ITEMS, unpack(entries))) do
  local item = bytes and parseItem(entries[i], bytes)
    or {entry = entries[i], amount = 0, holder = SEVERAL, heldUntil = 0, rejections = 0}
  item.payload, item.delta = ARGV[4 + 3 * i], tonumber(ARGV[5 + 3 * i])
  item.amount = item.amount + item.delta
  size = size + (bytes and 0 or 1)
  if not bytes and size > tonumber(ARGV[4]) or math.abs(item.amount) > MAX_AMOUNT then
    return receipt('FULL')
  end
  items[i] = item
end

-- A server at maxmemory refuses only a script's first write, so none of it is done by halves.
local version = math.max(head.version + 1, instant)
local answer = redis.pcall('HSET', HEAD, 'version', version)
if type(answer) == 'table' then
  return string.find(answer.err, 'OOM ', 1, true) and receipt('FULL') or answer
end

local saved, joining, rank = {}, {}, string.format('%d', version)
for i, item in ipairs(items) do
  if not item.state or item.state == 'H' or item.state == 'D' and item.delta == 0 then
    if item.state then
      leaveLine(item)
    end
    item.state = 'W'
  end
  if item.state == 'W' then
    joining[#joining + 1] = rank
    joining[#joining + 1] = item.entry
  end
  item.version, item.rejections = version, item.delta == 0 and 0 or item.rejections
  saved[2 * i - 1], saved[2 * i] = item.entry, itemBytes(item)
end
redis.call('HSET', ITEMS, unpack(saved))
if #joining > 0 then
  redis.call('ZADD', WAITING, 'NX', unpack(joining))
end
return receipt('QUEUED', invalidate() or nil)
