-- ARGV, after those of invalidate.lua: the turn, and for each verdict its entry, fate, delay and
-- reason. With no verdicts, the turn is abandoned.
local turn, decided, gone = ARGV[4], {}, {}

local function decide(item, versionTaken, amountTaken, fate, due, reason)
  local changed = item.version ~= versionTaken
  local replaced = changed and item.amount == amountTaken
  decided[#decided + 1] = item.entry
  if fate == 'RETURNED' then
    return
  elseif fate == 'WRITTEN' then
    item.amount, item.rejections = item.amount - amountTaken, 0
    if changed then
      moveItem(item, 'W', head.takenAt)
    elseif item.heldUntil ~= 0 then
      moveItem(item, 'H', math.min(due, item.heldUntil))
    elseif item.state == 'W' then
      gone[#gone + 1] = item.entry
      return
    else
      return removeItem(item)
    end
  elseif fate == 'DEAD' and not replaced then
    moveItem(item, 'D', instant)
    redis.call('HSET', REASONS, item.entry, reason)
  else
    item.rejections = item.rejections + (fate == 'REJECTED' and not replaced and 1 or 0)
    moveItem(item, 'R', due)
  end
  saveItem(item)
end

-- The new version keeps a write that began before the old flusher's from being the last.
local function endHold(item)
  item.heldUntil, item.version = 0, nextVersion()
  if item.state == 'H' then
    moveItem(item, 'W', item.version)
  end
  saveItem(item)
end

local entries = {}
for at = 5, #ARGV, 4 do
  entries[#entries + 1] = ARGV[at]
end
local latest, members = head.turn == turn, callWithAll('HMGET', BATCH, entries)
for i, bytes in ipairs(callWithAll('HMGET', ITEMS, entries)) do
  local item, at = bytes and parseItem(entries[i], bytes), 1 + 4 * i
  if item and latest and members[i] then
    local versionTaken, amountTaken = struct.unpack(TAKEN, members[i])
    decide(item, versionTaken, amountTaken, ARGV[at + 1], instant + ARGV[at + 2], ARGV[at + 3])
  elseif item and item.heldUntil ~= 0 and item.holder == turn then
    endHold(item)
  end
end
callWithAll('HDEL', BATCH, decided)
callWithAll('HDEL', ITEMS, gone)
callWithAll('ZREM', WAITING, gone)
if latest then
  redis.call('HSET', HEAD, 'turnUntil', 0, 'endedAt', instant)
end
return invalidate()
