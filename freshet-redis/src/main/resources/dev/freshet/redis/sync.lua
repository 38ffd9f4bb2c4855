-- ARGV: epoch, the node's identity and offset, its token, the window for a new log, its sole reader.
-- Returns the tail, and then the records if they are complete.
local NOBODY, token, claimed = '\0\0\0\0\0\0\0\0', ARGV[4], ARGV[6]
local LOG_TTL = 24 * 60 * 60 * 1000
local identity, window, offset, reader = readLog()
-- Asked even of a missing log, so that a permission that is lacking shows at a node's start.
local length, ttl = onLog('STRLEN'), redis.call('PTTL', LOG)
if not identity or length ~= HEADER_SIZE + math.min(offset, CAPACITY) * RECORD_SIZE then
  identity, window, offset, reader = token, ARGV[5], 0, NOBODY
  local header = LOG_PREFIX .. struct.pack(TAIL, identity, window, offset, reader)
  redis.call('SET', LOG, header, 'PX', LOG_TTL)
end
if ttl < LOG_TTL / 2 then
  -- Seldom, so that a sync is not a write to replicate.
  redis.call('PEXPIRE', LOG, LOG_TTL)
end

local sole = (claimed == token or claimed == reader) and claimed or NOBODY
if sole ~= reader then
  redis.call('SETRANGE', LOG, READER_AT, sole)
end

local tail, from = struct.pack(TAIL, identity, window, offset, sole), tonumber(ARGV[3])
if identity ~= ARGV[2] or from > offset or offset - from > CAPACITY then
  return {tail}
end

local size, records = (offset - from) * RECORD_SIZE, ''
local at, room = locate(from)
if size > 0 then
  records = redis.call('GETRANGE', LOG, at, at + math.min(size, room) - 1)
end
if size > room then
  records = records .. redis.call('GETRANGE', LOG, HEADER_SIZE, HEADER_SIZE + size - room - 1)
end
return {tail, records}
