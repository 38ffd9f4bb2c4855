-- ARGV: epoch, 0, the entries. Also returns how many of them it got to.
local found, bytes, at = {}, 0, 3
while at <= #ARGV and bytes < MOST_BYTES do
  local item = loadItem(ARGV[at])
  if item then
    local _, amountTaken = taken(item.entry)
    found[#found + 1], bytes = shown(item, amountTaken), bytes + #item.payload
  end
  at = at + 1
end
return {head.batch, found, at - 3}
