-- ARGV: epoch, 0, turn, life, limit, floor, resume, hold, lineFirst.
local limit, hold, lineFirst = tonumber(ARGV[5]), tonumber(ARGV[8]), ARGV[9] == '1'
if head.turnUntil > instant then
  return {head.batch, {}, 0}
end

local function dissolve()
  for _, item in ipairs(hold > 0 and loadItems(redis.call('HKEYS', BATCH)) or {}) do
    item.holder = item.heldUntil == 0 and head.turn or SEVERAL
    item.heldUntil = instant + hold
    saveItem(item)
  end
  redis.call('DEL', BATCH)
end

local function choose()
  local due = redis.call('ZRANGE', HELD, '-inf', instant, 'BYSCORE', 'LIMIT', 0, limit)
  for _, item in ipairs(loadItems(due)) do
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
  for i, item in ipairs(loadItems(choose())) do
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
  setHead('turn', ARGV[3])
  setHead('turnUntil', instant + ARGV[4])
end
return {head.batch, batch, resumed and 0 or 1}
