-- KEYS: the entries, then the log. ARGV: epoch, records, writer, closing records.
local repaired = unmark(#KEYS - 1, ARGV[3])
-- A repair appends once more, as it does when the halves go one by one.
return {repaired, append(repaired == 1 and ARGV[4] .. ARGV[2] or ARGV[4])}
