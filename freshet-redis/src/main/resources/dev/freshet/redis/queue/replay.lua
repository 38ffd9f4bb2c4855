-- ARGV: epoch, 0, the entries.
local replayed = 0
for at = 3, #ARGV do
  local item = loadItem(ARGV[at])
  if item and item.state == 'D' then
    item.rejections = 0
    moveItem(item, 'W', nextVersion())
    saveItem(item)
    replayed = replayed + 1
  end
end
return replayed
