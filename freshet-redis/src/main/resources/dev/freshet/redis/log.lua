-- Shared by the steps on the log, which is the last key. ARGV[1] is the epoch; docs/redis.md gives
-- the layout. A tail is the header without its prefix: identity, window, offset and sole reader.
local LOG, LOG_PREFIX = KEYS[#KEYS], 'G' .. ARGV[1]
local OFFSET_AT, READER_AT, HEADER_SIZE, RECORD_SIZE, CAPACITY = 25, 33, 41, 8, 65536
local LOG_TTL = 24 * 60 * 60 * 1000

-- Returns the log's identity, window, offset and sole reader, or nothing if it counts as absent.
local function readLog()
  local header = redis.pcall('GETRANGE', LOG, 0, HEADER_SIZE - 1)
  if type(header) == 'table' then
    if not string.find(header.err, 'WRONGTYPE', 1, true) then
      error(header)
    end
  elseif #header == HEADER_SIZE then
    local prefix, identity, window, offset, reader = struct.unpack('>c9c8c8I8c8', header)
    local size = HEADER_SIZE + math.min(offset, CAPACITY) * RECORD_SIZE
    if prefix == LOG_PREFIX and redis.call('STRLEN', LOG) == size then
      -- Seldom, so that a sync is not a write to replicate.
      if redis.call('PTTL', LOG) < LOG_TTL / 2 then
        redis.call('PEXPIRE', LOG, LOG_TTL)
      end
      return identity, window, offset, reader
    end
  end
end

local function tail(identity, window, offset, reader)
  return identity .. window .. struct.pack('>I8', offset) .. reader
end

-- Returns where the record at an offset is, and how many bytes fit from there before the ring wraps.
local function locate(offset)
  local index = offset % CAPACITY
  return HEADER_SIZE + index * RECORD_SIZE, (CAPACITY - index) * RECORD_SIZE
end

-- Returns the new tail, or an empty string if there is no log.
local function append(records)
  local identity, window, offset, reader = readLog()
  if not identity then
    -- A log of another epoch must not migrate back to where it counts, lacking these records.
    redis.call('DEL', LOG)
    return ''
  end
  local at, room = locate(offset)
  redis.call('SETRANGE', LOG, at, string.sub(records, 1, room))
  if #records > room then
    redis.call('SETRANGE', LOG, HEADER_SIZE, string.sub(records, room + 1))
  end
  offset = offset + #records / RECORD_SIZE
  redis.call('SETRANGE', LOG, OFFSET_AT, struct.pack('>I8', offset))
  return tail(identity, window, offset, reader)
end
