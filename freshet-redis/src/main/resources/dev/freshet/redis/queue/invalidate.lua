-- Shared by the queue's steps that also invalidate entries. KEYS: the entries, the queue's, and then
-- the log if there are entries. ARGV: epoch, how many entries, their records.

-- Returns the log's tail, or false if there are no entries.
local function invalidate()
  local count = tonumber(ARGV[2])
  -- No writer has this id, so each entry is repaired: its value or lease goes, and marks stay.
  if count > 0 and redis.call('EXISTS', unpack(KEYS, 1, count)) > 0 then
    unmark(count, SEVERAL)
  end
  return count > 0 and append(ARGV[3])
end

