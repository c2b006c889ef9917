#!lua flags=allow-oom
-- Applies the ledger's view of some orders, or of the stock, wherever its version is newer.
-- ARGV: the orders, one a line; the channel that hears of decided orders; JSON with any of
--   open      an epoch: creates the gate, not ready, if it is missing
--   complete  the epoch of the gate into which every order has now been mirrored
--   leavesAt  when the gate expires
--   stock, stockVersion
--   need      a revision: the gate is not ready until its sum of versions reaches it
-- Returns the gate's epoch, or "missing".
--include gate.lua
local lines, news = linesOf(ARGV[1]), cjson.decode(ARGV[3])
local gate = readGate()
if not gate then
  if not news.open then return 'missing' end
  redis.call('UNLINK', COUNTS, ORDERS, KEY_HASHES)
  redis.call('HSET', COUNTS, 'epoch', news.open, 'sum', 0, 'need', 0, 'orders', 0, 'backlog', 0, 'stockVersion', 0)
  gate = readGate()
end

local buyerTags, decided = loadBuyers(gate, lines), {}
for index = 1, #lines do
  local line, buyerTag = lines[index], buyerTags[index]
  local known, from = find(gate, buyerTag, line)
  local former = known and fieldsOf(known)
  if not former or fieldsOf(line).version > former.version then
    put(gate, buyerTag, line, known, from)
    if former and former.state == 'queued' then decided[#decided + 1] = cut(line, BUYER_TAG_END + 2, TAGS_END - 1) end
  end
end

if news.stock and news.stockVersion > gate.stockVersion then
  gate.sum = gate.sum + news.stockVersion - gate.stockVersion
  gate.stockVersion = news.stockVersion
  for index, stock in ipairs(news.stock) do itemOf(gate, tostring(index - 1)).stock = stock end
end
gate.need = math.max(gate.need, news.need or 0)
gate.leavesAt = news.leavesAt or gate.leavesAt
gate.complete = gate.complete or news.complete == gate.epoch

save(gate)
if #decided > 0 then redis.call('PUBLISH', ARGV[2], table.concat(decided, ' ')) end
return gate.epoch
