-- ARGV: epoch, the node's identity and offset, the identity and window for a new log.
-- Returns the tail, and then the records if they are complete.
local identity, window, offset = readLog()
if not identity then
  identity, window, offset = ARGV[4], ARGV[5], 0
  redis.call('SET', LOG, LOG_PREFIX .. tail(identity, window, offset), 'PX', LOG_TTL)
end

local from = tonumber(ARGV[3])
if identity ~= ARGV[2] or from > offset or offset - from > CAPACITY then
  return {tail(identity, window, offset)}
end

local size, records = (offset - from) * RECORD_SIZE, ''
local at, room = locate(from)
if size > 0 then
  records = redis.call('GETRANGE', LOG, at, at + math.min(size, room) - 1)
end
if size > room then
  records = records .. redis.call('GETRANGE', LOG, HEADER_SIZE, HEADER_SIZE + size - room - 1)
end
return {tail(identity, window, offset), records}
