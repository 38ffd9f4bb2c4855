-- Shared by the steps on marks. Follows entries.lua.

-- Returns the unexpired ids of other writers, their last deadline, and whether this writer's id
-- was there too.
local function otherWriters(kind, bytes, writer)
  local others, last, found = {}, 0, false
  if kind == MARK and #bytes == PREFIX_END + WRITER_SIZE and tokenOf(bytes) == writer then
    -- The usual Close. A mark goes with its last id, so there is no need to ask the time.
    found = true
  elseif kind == MARK then
    for at = PREFIX_END + 1, #bytes, WRITER_SIZE do
      local id, deadline = struct.unpack('>c8I6', bytes, at)
      if deadline > now() and id == writer then
        found = true
      elseif deadline > now() then
        others[#others + 1] = string.sub(bytes, at, at + WRITER_SIZE - 1)
        last = math.max(last, deadline)
      end
    end
  end
  return table.concat(others), last, found
end

local function putMark(key, others, last, writer, ttl)
  local deadline = now() + ttl
  put(key, MARK .. others .. writer .. struct.pack('>I6', deadline), math.max(last, deadline))
end

-- Marks KEYS[1] to KEYS[count].
local function mark(count, writer, ttl)
  for i = 1, count do
    local kind, bytes = read(KEYS[i])
    local others, last = otherWriters(kind, bytes, writer)
    putMark(KEYS[i], others, last, writer, ttl)
  end
end

-- Unmarks KEYS[1] to KEYS[count]. Returns 1 if any needed repair, else 0.
local function unmark(count, writer)
  local repaired = 0
  for i = 1, count do
    local kind, bytes = read(KEYS[i])
    local others, last, found = otherWriters(kind, bytes, writer)
    if others == '' then
      -- State of another epoch goes too: its key may yet migrate back to where it counts.
      redis.call('DEL', KEYS[i])
    else
      put(KEYS[i], MARK .. others, last)
    end
    if not found then
      repaired = 1
    end
  end
  return repaired
end
