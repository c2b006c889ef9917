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
  local taken, ofSale, unpaid = {}, 0, 0
  for index = 0, #orders do
    local order = index == 0 and purchase or fieldsOf(orders[index])
    if COUNTER_OF_STATE[order.state] then
      for _, units in ipairs(order.units) do
        ofSale, taken[units.item] = ofSale + units.quantity, (taken[units.item] or 0) + units.quantity
      end
    elseif order.state == 'expired' or order.state == 'cancelled' then
      unpaid = unpaid + 1
    end
  end
  for _, units in ipairs(purchase.units) do
    if taken[units.item] > limits.items[units.item] then return false end
  end
  return ofSale <= (limits.sale or ofSale) and unpaid < limits.unpaid and #orders < limits.orders
end

local function decide(buyerTag, line)
  local known = find(gate, buyerTag, line)
  if known then return known end
  if not gate.isReady then return 'not_ready' end
  local purchase, text, isSoldOut = fieldsOf(line), gate.buyers[buyerTag], false
  for _, units in ipairs(purchase.units) do
    local item = itemOf(gate, units.item)
    if item.stock < 0 then return 'not_ready' end
    isSoldOut = isSoldOut or units.quantity > item.stock - item.queued - item.held - item.sold
  end
  if not isWithinLimits(purchase, text and linesOf(text) or NONE) then return 'limit_reached' end
  if isSoldOut then return 'sold_out' end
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
