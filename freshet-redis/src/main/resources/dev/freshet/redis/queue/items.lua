-- Shared by the steps on a write-behind queue; docs/write-behind.md gives the layout. ARGV[2] says
-- how many keys come before the queue's. Instants are microseconds, which a Lua number holds exactly.
local HEAD, ITEMS, WAITING, RETRYING, HELD, DEAD, BATCH, REASONS, FLUSHERS =
  unpack(KEYS, ARGV[2] + 1, ARGV[2] + 9)
local LINES = {W = WAITING, R = RETRYING, H = HELD, D = DEAD}
local ITEM_HEADER, TAKEN, SEVERAL = '>c1i8i8c8i8I4', '>i8i8', string.rep('\0', 8)

local time = redis.call('TIME')
local instant = time[1] * 1000000 + time[2]

local fields = redis.call('HMGET', HEAD, 'version', 'batch', 'turn', 'turnUntil', 'takenAt')
local head = {
  version = tonumber(fields[1] or 0),
  batch = tonumber(fields[2] or 0),
  turn = fields[3],
  turnUntil = tonumber(fields[4] or 0),
  takenAt = tonumber(fields[5] or 0),
}

-- A script that copies much more than this outlasts its caller's timeout.
local MOST_BYTES = 4 * 2 ^ 20

local function setHead(field, value)
  head[field] = value
  redis.call('HSET', HEAD, field, value)
end

local function nextVersion()
  setHead('version', math.max(head.version + 1, instant))
  return head.version
end

-- Calls a command with all of a list, which may be empty or longer than unpack allows. Returns the
-- elements of the answers, if they are lists.
local function callWithAll(command, key, list)
  local all = {}
  for from = 1, #list, 4000 do
    local answer = redis.call(command, key, unpack(list, from, math.min(from + 3999, #list)))
    for i, element in ipairs(type(answer) == 'table' and answer or {}) do
      all[from + i - 1] = element
    end
  end
  return all
end

local function parseItem(entry, bytes)
  local state, version, amount, holder, heldUntil, rejections, rest = struct.unpack(ITEM_HEADER, bytes)
  return {entry = entry, state = state, version = version, amount = amount, holder = holder,
    heldUntil = heldUntil, rejections = rejections, payload = string.sub(bytes, rest)}
end

local function itemBytes(item)
  return struct.pack(ITEM_HEADER, item.state, item.version, item.amount, item.holder,
    item.heldUntil, item.rejections) .. item.payload
end

local function loadItem(entry)
  local bytes = redis.call('HGET', ITEMS, entry)
  return bytes and parseItem(entry, bytes)
end

local function saveItem(item)
  redis.call('HSET', ITEMS, item.entry, itemBytes(item))
end

local function leaveLine(item)
  redis.call('ZREM', LINES[item.state], item.entry)
  if item.state == 'D' then
    redis.call('HDEL', REASONS, item.entry)
  end
end

local function moveItem(item, state, rank)
  if item.state ~= state then
    leaveLine(item)
  end
  item.state = state
  redis.call('ZADD', LINES[state], rank, item.entry)
end

local function removeItem(item)
  leaveLine(item)
  redis.call('HDEL', ITEMS, item.entry)
end

-- Leaves out, and forgets, entries whose items are gone. A server that may evict, as acceptLoss()
-- allows, can drop one of the queue's keys and keep the rest.
local function loadItems(entries)
  local items = {}
  for i, bytes in ipairs(callWithAll('HMGET', ITEMS, entries)) do
    local entry = entries[i]
    items[#items + 1] = bytes and parseItem(entry, bytes) or nil
    if not bytes then
      for _, line in ipairs({WAITING, RETRYING, HELD, DEAD}) do
        redis.call('ZREM', line, entry)
      end
      redis.call('HDEL', BATCH, entry)
    end
  end
  return items
end

-- Returns the version and the amount with which the unsettled batch took the entry, or nothing.
local function taken(entry)
  local bytes = redis.call('HGET', BATCH, entry)
  if bytes then
    return struct.unpack(TAKEN, bytes)
  end
end

local function shown(item, amountTaken)
  local reason = item.state == 'D' and redis.call('HGET', REASONS, item.entry) or ''
  return {item.entry, item.payload, item.amount, amountTaken or 0, item.rejections, reason}
end

local function showAll(entries)
  local all = {}
  for i, item in ipairs(loadItems(entries)) do
    local _, amountTaken = taken(item.entry)
    all[i] = shown(item, amountTaken)
  end
  return all
end

local function firstRank(line)
  return tonumber(redis.call('ZRANGE', line, 0, 0, 'WITHSCORES')[2])
end

local function isDue(line)
  return (firstRank(line) or math.huge) <= instant
end

