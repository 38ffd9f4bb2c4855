-- Shared by the steps on the log, which is the last key. ARGV[1] is the epoch; docs/redis.md gives
-- the layout. A tail is the header without its prefix: identity, window, offset and sole reader.
-- Numbers go to Redis as text, since it would format them as slowly as fractions.
local LOG, LOG_PREFIX = KEYS[#KEYS], 'G' .. ARGV[1]
local OFFSET_AT, READER_AT, HEADER_END = '25', '33', '40'
local HEADER_SIZE, RECORD_SIZE, CAPACITY, TAIL = 41, 8, 65536, '>c8c8I8c8'

-- Returns the answer to a command on the log, or nothing if that is a key of another type.
local function onLog(command, ...)
  local answer = redis.pcall(command, LOG, ...)
  if type(answer) ~= 'table' then
    return answer
  elseif not string.find(answer.err, 'WRONGTYPE', 1, true) then
    error(answer)
  end
end

-- Returns the log's identity, window, offset and sole reader, or nothing if it counts as absent.
local function readLog()
  local header = onLog('GETRANGE', '0', HEADER_END) or ''
  if #header == HEADER_SIZE and string.sub(header, 1, #LOG_PREFIX) == LOG_PREFIX then
    return struct.unpack(TAIL, header, #LOG_PREFIX + 1)
  end
end

-- Returns where the record at an offset is, and how many bytes fit from there before the ring wraps.
local function locate(offset)
  local index = offset % CAPACITY
  return HEADER_SIZE + index * RECORD_SIZE, (CAPACITY - index) * RECORD_SIZE
end

-- Returns the new tail, or an empty string if there is no log.
local function append(records)
  local identity, window, offset, reader = readLog()
  local size = identity and redis.call(
    'SETRANGE', LOG, OFFSET_AT, struct.pack('>I8', offset + #records / RECORD_SIZE))
  if not identity or size ~= HEADER_SIZE + math.min(offset, CAPACITY) * RECORD_SIZE then
    -- A log of another epoch must not migrate back to where it counts, lacking these records.
    redis.call('DEL', LOG)
    return ''
  end
  local at, room = locate(offset)
  redis.call('SETRANGE', LOG, string.format('%d', at), string.sub(records, 1, room))
  if #records > room then
    redis.call('SETRANGE', LOG, HEADER_SIZE, string.sub(records, room + 1))
  end
  return struct.pack(TAIL, identity, window, offset + #records / RECORD_SIZE, reader)
end
