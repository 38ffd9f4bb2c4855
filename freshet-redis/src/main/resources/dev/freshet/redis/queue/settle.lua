-- ARGV: epoch, 0, turn, and for each verdict its entry, fate, delay and reason. With no verdicts,
-- the turn is abandoned.
local function decide(item, versionTaken, amountTaken, fate, due, reason)
  local changed = item.version ~= versionTaken
  local replaced = changed and item.amount == amountTaken
  redis.call('HDEL', BATCH, item.entry)
  if fate == 'RETURNED' then
    return
  elseif fate == 'WRITTEN' then
    item.amount, item.rejections = item.amount - amountTaken, 0
    if changed then
      moveItem(item, 'W', head.takenAt)
    elseif item.heldUntil ~= 0 then
      moveItem(item, 'H', math.min(due, item.heldUntil))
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

local latest = head.turn == ARGV[3]
for at = 4, #ARGV, 4 do
  local item = loadItem(ARGV[at])
  local versionTaken, amountTaken = taken(ARGV[at])
  if item and latest and versionTaken then
    decide(item, versionTaken, amountTaken, ARGV[at + 1], instant + ARGV[at + 2], ARGV[at + 3])
  elseif item and item.heldUntil ~= 0 and item.holder == ARGV[3] then
    endHold(item)
  end
end
if latest then
  setHead('turnUntil', 0)
end
return 0
