-- ARGV: epoch, 0, the entries.
local found = {}
for at = 3, #ARGV do
  local item = loadItem(ARGV[at])
  if item then
    local _, amountTaken = taken(item.entry)
    found[#found + 1] = shown(item, amountTaken)
  end
end
return {head.batch, found}
