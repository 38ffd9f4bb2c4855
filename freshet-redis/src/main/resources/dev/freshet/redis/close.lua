-- KEYS: the entries, then the log. ARGV: epoch, records, writer.
local repaired = unmark(#KEYS - 1, ARGV[3])
-- A repair appends once more, as it does when the halves go one by one.
return {repaired, append(string.rep(ARGV[2], 1 + repaired))}
