-- What the gate's scripts share. KEYS are always:
--   counts      hash: the fields that readGate names, and "<item>" -> "<stock> <queued> <held> <sold>"
--   orders      hash: buyer tag -> that buyer's orders, one line each (see lines.ts)
--   key hashes  string: eight hex digits for each order, in the order that the gate learnt of them
--   stream      the lane's queue
local COUNTS, ORDERS, KEY_HASHES, STREAM = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local COUNTER_OF_STATE = { queued = 'queued', held = 'held', paid = 'sold' }

-- Nil if the gate is missing, or has lost one of its keys.
local function readGate()
  local field = redis.call('HMGET', COUNTS, 'epoch', 'complete', 'leavesAt', 'sum', 'need', 'orders', 'backlog', 'stockVersion')
  if not field[1] then return nil end
  local gate = {
    epoch = field[1], complete = field[2] == '1', leavesAt = field[3],
    sum = tonumber(field[4]), need = tonumber(field[5]), orders = tonumber(field[6]),
    backlog = tonumber(field[7]), stockVersion = tonumber(field[8]),
    items = {}, buyers = {}, changedBuyers = {}, newKeyHashes = {},
  }
  if gate.orders > 0 and redis.call('EXISTS', ORDERS, KEY_HASHES) < 2 then return nil end
  gate.isReady = gate.complete and gate.sum >= gate.need
  return gate
end

local function parse(line)
  local buyerTag, orderTag, state, version, item, quantity, keyHash =
    string.match(line, '^([^\t]+)\t([^\t]+)\t([^\t]+)\t(%d+)\t(%d+)\t(%d+)\t(%x+)')
  return {
    line = line, buyerTag = buyerTag, orderTag = orderTag, state = state,
    version = tonumber(version), item = item, quantity = tonumber(quantity), keyHash = keyHash,
  }
end

local function parseAll(text)
  local orders = {}
  for line in string.gmatch(text, '[^\n]+') do orders[#orders + 1] = parse(line) end
  return orders
end

local function loadBuyers(gate, orders)
  if #orders == 0 then return end
  local tags = {}
  for index, order in ipairs(orders) do tags[index] = order.buyerTag end
  for index, text in ipairs(redis.call('HMGET', ORDERS, unpack(tags))) do
    gate.buyers[tags[index]] = text and parseAll(text) or {}
  end
end

local function find(gate, wanted)
  for index, order in ipairs(gate.buyers[wanted.buyerTag]) do
    if order.orderTag == wanted.orderTag then return order, index end
  end
end

-- An item that the gate has not been told the stock of has -1.
local function itemOf(gate, number)
  local item = gate.items[number]
  if not item then
    local stock, queued, held, sold = string.match(redis.call('HGET', COUNTS, number) or '-1 0 0 0', '(%S+) (%S+) (%S+) (%S+)')
    item = { stock = tonumber(stock), queued = tonumber(queued), held = tonumber(held), sold = tonumber(sold) }
    gate.items[number] = item
  end
  return item
end

local function count(gate, order, sign)
  gate.sum = gate.sum + sign * order.version
  if order.state == 'queued' then gate.backlog = gate.backlog + sign end
  local counter = COUNTER_OF_STATE[order.state]
  if not counter then return end
  local item = itemOf(gate, order.item)
  item[counter] = item[counter] + sign * order.quantity
end

-- The only way that a count changes: an order's old line is counted out and its new one in.
local function put(gate, order, known, index)
  local orders = gate.buyers[order.buyerTag]
  if known then
    count(gate, known, -1)
  else
    gate.orders = gate.orders + 1
    gate.newKeyHashes[#gate.newKeyHashes + 1] = order.keyHash
  end
  count(gate, order, 1)
  orders[index or #orders + 1] = order
  gate.changedBuyers[order.buyerTag] = orders
end

local function save(gate)
  local fields = {}
  for buyerTag, orders in pairs(gate.changedBuyers) do
    local text = orders[1].line
    for index = 2, #orders do text = text .. '\n' .. orders[index].line end
    fields[#fields + 1] = buyerTag
    fields[#fields + 1] = text
  end
  if #fields > 0 then redis.call('HSET', ORDERS, unpack(fields)) end
  if #gate.newKeyHashes > 0 then redis.call('APPEND', KEY_HASHES, table.concat(gate.newKeyHashes)) end

  fields = {
    'complete', gate.complete and 1 or 0, 'leavesAt', gate.leavesAt, 'sum', gate.sum, 'need', gate.need,
    'orders', gate.orders, 'backlog', gate.backlog, 'stockVersion', gate.stockVersion,
  }
  for number, item in pairs(gate.items) do
    fields[#fields + 1] = number
    fields[#fields + 1] = string.format('%d %d %d %d', item.stock, item.queued, item.held, item.sold)
  end
  redis.call('HSET', COUNTS, unpack(fields))
  for _, key in ipairs({ COUNTS, ORDERS, KEY_HASHES }) do redis.call('PEXPIREAT', key, gate.leavesAt) end
end
