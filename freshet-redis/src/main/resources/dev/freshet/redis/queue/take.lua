-- ARGV: epoch, 0, turn, life, limit, floor, resume, hold, lineFirst.
local LONGEST_WAIT = 60e6
local limit, ownHold, lineFirst = tonumber(ARGV[5]), tonumber(ARGV[8]), ARGV[9] == '1'
if head.turnUntil > instant then
  return {head.batch, {}, 0}
end

-- Loads the first of the entries, up to MOST_BYTES. An item's size is known only once it is loaded,
-- so they come a few at a time, and singly while they are large.
local function loadFirst(entries)
  local items, bytes, from = {}, 0, 1
  while from <= #entries do
    local to = math.min(bytes > from * 2 ^ 16 and from or from + 7, from == 1 and 1 or #entries)
    for _, item in ipairs(loadItems({unpack(entries, from, to)})) do
      items[#items + 1], bytes = item, bytes + #item.payload
      if bytes >= MOST_BYTES then
        return items
      end
    end
    from = to + 1
  end
  return items
end

-- When the lost turn's item may be tried again. The line goes first in any case.
local function retryAt()
  local ended = head.turnUntil > 0 and head.turnUntil or tonumber(redis.call('HGET', HEAD, 'endedAt') or 0)
  return math.max(ended + math.min(ended - head.takenAt, LONGEST_WAIT), instant + 1)
end

local function dissolve()
  local entries = redis.call('HKEYS', BATCH)
  local hold = math.max(ownHold, tonumber(redis.call('HGET', HEAD, 'hold') or 0))
  local alone = #entries == 1
  for _, item in ipairs((hold > 0 or alone) and loadItems(entries) or {}) do
    if hold > 0 then
      item.holder = item.heldUntil == 0 and head.turn or SEVERAL
      item.heldUntil = instant + hold
    end
    if alone and item.state == 'R' then
      moveItem(item, 'R', retryAt())
    elseif alone and lineFirst then
      moveItem(item, 'R', instant)
    end
    saveItem(item)
  end
  redis.call('DEL', BATCH)
end

local function choose()
  local due = redis.call('ZRANGE', HELD, '-inf', instant, 'BYSCORE', 'LIMIT', 0, limit)
  for _, item in ipairs(loadFirst(due)) do
    moveItem(item, 'W', redis.call('ZSCORE', HELD, item.entry))
    saveItem(item)
  end
  if isDue(RETRYING) and not (lineFirst and firstRank(WAITING)) then
    return redis.call('ZRANGE', RETRYING, 0, 0)
  end
  return redis.call('ZRANGE', WAITING, 0, limit - 1)
end

local batch, resumed = {}, ARGV[7] == '1' and redis.call('EXISTS', BATCH) == 1
if resumed then
  batch = showAll(redis.call('HKEYS', BATCH))
else
  dissolve()
  local members = {}
  for i, item in ipairs(loadFirst(choose())) do
    -- Only a write that begins after the hold has ended is sure to be the last.
    if item.heldUntil ~= 0 and item.heldUntil <= instant then
      item.heldUntil = 0
      saveItem(item)
    end
    members[2 * i - 1], members[2 * i] = item.entry, struct.pack(TAKEN, item.version, item.amount)
    batch[i] = shown(item, item.amount)
  end
  callWithAll('HSET', BATCH, members)
  if #batch > 0 then
    setHead('batch', math.max(head.batch, tonumber(ARGV[6])) + 2)
    setHead('takenAt', nextVersion())
  end
end
if #batch > 0 then
  redis.call('HSET', HEAD, 'turn', ARGV[3], 'turnUntil', instant + ARGV[4], 'hold', ARGV[8])
end
return {head.batch, batch, resumed and 0 or 1}
