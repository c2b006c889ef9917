#!lua
-- Decides a batch of purchases, and appends the accepted ones to the stream as one entry.
-- ARGV: the sale's id; the purchases, one queued order a line; JSON of the limits.
-- Returns one line for each purchase: queued, sold_out, limit_reached, overloaded, not_ready, or the known order.
--include gate.lua
local NONE = {}
local gate = readGate()
local lines, limits = linesOf(ARGV[2]), cjson.decode(ARGV[3])

-- This repeats contract/buyer-limits.ts and orders/limits.ts, because Redis must decide and take units in one step.
local function isWithinLimits(purchase, orders)
  local ofItem, ofSale, unpaid = purchase.quantity, purchase.quantity, 0
  for index = 1, #orders do
    local order = fieldsOf(orders[index])
    if COUNTER_OF_STATE[order.state] then
      ofSale = ofSale + order.quantity
      if order.item == purchase.item then ofItem = ofItem + order.quantity end
    elseif order.state == 'expired' or order.state == 'cancelled' then
      unpaid = unpaid + 1
    end
  end
  return ofItem <= limits.items[purchase.item] and ofSale <= (limits.sale or ofSale)
    and unpaid < limits.unpaid and #orders < limits.orders
end

local function decide(buyerTag, line)
  local known = find(gate, buyerTag, line)
  if known then return known end
  local purchase, text = fieldsOf(line), gate.buyers[buyerTag]
  local item = itemOf(gate, purchase.item)
  if not gate.isReady or item.stock < 0 then return 'not_ready' end
  if not isWithinLimits(purchase, text and linesOf(text) or NONE) then return 'limit_reached' end
  if purchase.quantity > item.stock - item.queued - item.held - item.sold then return 'sold_out' end
  if gate.backlog >= limits.backlog then return 'overloaded' end
  put(gate, buyerTag, line)
  return 'queued'
end

local buyerTags, outcomes, accepted = gate and loadBuyers(gate, lines), {}, {}
for index = 1, #lines do
  outcomes[index] = gate and decide(buyerTags[index], lines[index]) or 'not_ready'
  if outcomes[index] == 'queued' then accepted[#accepted + 1] = lines[index] end
end
if #accepted > 0 then
  -- First, because an error undoes nothing: an order that is queued but not counted is mirrored later.
  redis.call('XADD', STREAM, '*', 'sale', ARGV[1], 'orders', table.concat(accepted, '\n'))
  save(gate)
end
return table.concat(outcomes, '\n')
