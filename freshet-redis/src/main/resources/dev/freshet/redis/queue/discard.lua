-- ARGV: epoch, 0, the entry.
local item = loadItem(ARGV[3])
if item and item.state == 'D' then
  removeItem(item)
  return 1
end
return 0
