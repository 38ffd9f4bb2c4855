-- Shared by the steps on entries. ARGV[1] is the epoch; docs/redis.md gives the layout.
local LEASE, VALUE, MARK = 'L' .. ARGV[1], 'V' .. ARGV[1], 'W' .. ARGV[1]
local PREFIX_END, TOKEN_END, DEADLINE_END, WRITER_SIZE = 9, 17, 23, 14

local clock
local function now()
  if not clock then
    local time = redis.call('TIME')
    clock = time[1] * 1000 + math.floor(time[2] / 1000)
  end
  return clock
end

-- Returns the kind and the bytes of an entry, or no kind for anything that counts as absent.
local function read(key)
  -- Unlike GET, MGET does not fail on a key of another type.
  local bytes = redis.call('MGET', key)[1]
  local kind = bytes and string.sub(bytes, 1, PREFIX_END)
  if kind == LEASE and #bytes == TOKEN_END
      or kind == MARK and #bytes > PREFIX_END and (#bytes - PREFIX_END) % WRITER_SIZE == 0
      or kind == VALUE and #bytes >= DEADLINE_END
          and struct.unpack('>I6', bytes, TOKEN_END + 1) > now() then
    return kind, bytes
  end
end

local function tokenOf(bytes)
  return string.sub(bytes, PREFIX_END + 1, TOKEN_END)
end

-- Returns false, having stored nothing, if the server is full. Redis lets a script that has
-- deleted something go on to write past maxmemory, so the first refusal is remembered.
local full = false
local function put(key, bytes, deadline)
  if not full then
    local refusal = redis.pcall('SET', key, bytes, 'PXAT', string.format('%d', deadline)).err
    if refusal and not string.find(refusal, 'OOM ', 1, true) then
      error({err = refusal})
    end
    full = refusal ~= nil
  end
  return not full
end

-- Returns the bytes stored, or false if the server is full.
local function putValue(key, token, payload, deadline)
  local bytes = VALUE .. token .. struct.pack('>I6', deadline) .. payload
  return put(key, bytes, deadline) and bytes
end

-- The answer for a lease or tag that there is no room for. As a mark, it tells the reader to
-- load and store nothing.
local function noRoom()
  return MARK .. string.rep('\0', WRITER_SIZE)
end
