-- ARGV, after those of invalidate.lua: capacity, deadline, and for each change its entry, payload
-- and delta. This runs for every put, so it makes no table for an item, and never copies out the
-- payload that it replaces.
local MAX_AMOUNT = 2 ^ 52

local function receipt(admission, logTail)
  return {admission, instant, redis.call('ZCARD', WAITING), logTail}
end

if instant > tonumber(ARGV[5]) then
  return receipt('LATE')
end

local entries = {}
for at = 6, #ARGV, 3 do
  entries[#entries + 1] = ARGV[at]
end

local room = ARGV[4] - redis.call('HLEN', ITEMS)
local version = math.max(head.version + 1, instant)
local rank, pack = string.format('%d', version), struct.pack
local saved, joining, leaving = {}, {}, {}
for i, bytes in ipairs(redis.call('HMGET', ITEMS, unpack(entries))) do
  local entry, payload, delta = entries[i], ARGV[4 + 3 * i], tonumber(ARGV[5 + 3 * i])
  local state, _, amount, holder, heldUntil, rejections = 'W', 0, 0, SEVERAL, 0, 0
  if bytes then
    state, _, amount, holder, heldUntil, rejections = struct.unpack(ITEM_HEADER, bytes)
  else
    room = room - 1
  end
  amount = amount + delta
  if not bytes and room < 0 or amount > MAX_AMOUNT or amount < -MAX_AMOUNT then
    return receipt('FULL')
  end
  if state == 'H' or state == 'D' and delta == 0 then
    leaving[#leaving + 1] = {entry = entry, state = state}
    state = 'W'
  end
  if state == 'W' then
    local last = #joining
    joining[last + 1], joining[last + 2] = rank, entry
  end
  rejections = delta == 0 and 0 or rejections
  saved[2 * i - 1] = entry
  saved[2 * i] = pack(ITEM_HEADER, state, version, amount, holder, heldUntil, rejections) .. payload
end

-- A server at maxmemory refuses only a script's first write, so none of it is done by halves.
local answer = redis.pcall('HSET', HEAD, 'version', rank)
if type(answer) == 'table' then
  return string.find(answer.err, 'OOM ', 1, true) and receipt('FULL') or answer
end
for _, item in ipairs(leaving) do
  leaveLine(item)
end
redis.call('HSET', ITEMS, unpack(saved))
if #joining > 0 then
  redis.call('ZADD', WAITING, 'NX', unpack(joining))
end
return receipt('QUEUED', invalidate() or nil)
