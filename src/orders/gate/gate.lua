-- What the gate's scripts share. KEYS are always:
--   counts      hash: the fields that readGate names, and "<item>" -> "<stock> <queued> <held> <sold>"
--   orders      hash: buyer tag -> that buyer's orders, one line each (see encoding.ts)
--   key hashes  string: eight hex digits for each order, in the order that the gate learnt of them
--   stream      the lane's queue
local COUNTS, ORDERS, KEY_HASHES, STREAM = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local COUNTER_OF_STATE = { queued = 'queued', held = 'held', paid = 'sold' }
local BUYER_TAG_END, TAGS_END, KEY_HASH_LENGTH = 12, 30, 8
local cut, search, match = string.sub, string.find, string.match

-- Nil if the gate is missing, or has lost one of its keys.
local function readGate()
  local field = redis.call('HMGET', COUNTS, 'epoch', 'complete', 'leavesAt', 'sum', 'need', 'orders', 'backlog', 'stockVersion')
  if not field[1] then return nil end
  local gate = {
    epoch = field[1], complete = field[2] == '1', leavesAt = field[3],
    sum = tonumber(field[4]), need = tonumber(field[5]), orders = tonumber(field[6]),
    backlog = tonumber(field[7]), stockVersion = tonumber(field[8]),
    items = {}, buyers = {}, changes = {}, newKeyHashes = {},
  }
  if gate.orders > 0 and redis.call('EXISTS', ORDERS, KEY_HASHES) < 2 then return nil end
  gate.isReady = gate.complete and gate.sum >= gate.need
  return gate
end

-- Orders stay lines of text: a table for each would take a third of a script's time.
local function linesOf(text)
  local lines, from = {}, 1
  while from <= #text do
    local to = search(text, '\n', from, true) or #text + 1
    lines[#lines + 1], from = cut(text, from, to - 1), to + 1
  end
  return lines
end

-- The fields that follow a line's tags. Most lines of a batch share them, and so one table.
-- An order of several items lists them, and their quantities, with commas.
local knownFields = {}
local function fieldsOf(line)
  local text = match(line, '^[^\t]+\t%d+\t[%d,]+\t[%d,]+\t', TAGS_END + 1)
  if not knownFields[text] then
    local state, version, items, quantities = match(text, '(%S+)\t(%d+)\t(%S+)\t(%S+)')
    local units, nextQuantity = {}, string.gmatch(quantities, '%d+')
    for item in string.gmatch(items, '%d+') do units[#units + 1] = { item = item, quantity = tonumber(nextQuantity()) } end
    knownFields[text] = { state = state, version = tonumber(version), units = units, endsAt = TAGS_END + #text }
  end
  return knownFields[text]
end

-- Gives each line's buyer tag.
local function loadBuyers(gate, lines)
  local tags = {}
  for index = 1, #lines do tags[index] = cut(lines[index], 1, BUYER_TAG_END) end
  local texts = #tags > 0 and redis.call('HMGET', ORDERS, unpack(tags))
  for index = 1, #tags do gate.buyers[tags[index]] = texts[index] or nil end
  return tags
end

-- The gate's own line for the same order, and where it starts among the buyer's. JSON holds no bare tab.
local function find(gate, buyerTag, line)
  local text = gate.buyers[buyerTag]
  local from = text and search(text, cut(line, 1, TAGS_END), 1, true)
  if from then return cut(text, from, (search(text, '\n', from, true) or 0) - 1), from end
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
  for index = 1, #order.units do
    local units = order.units[index]
    local item = itemOf(gate, units.item)
    item[counter] = item[counter] + sign * units.quantity
  end
end

-- The only way that a count changes: an order's old line is counted out and its new one in.
local function put(gate, buyerTag, line, known, from)
  local text, order, changes = gate.buyers[buyerTag], fieldsOf(line), gate.changes
  if known then
    count(gate, fieldsOf(known), -1)
    text = text == known and line or cut(text, 1, from - 1) .. line .. cut(text, from + #known)
  else
    gate.orders = gate.orders + 1
    gate.newKeyHashes[#gate.newKeyHashes + 1] = cut(line, order.endsAt + 1, order.endsAt + KEY_HASH_LENGTH)
    text = text and text .. '\n' .. line or line
  end
  count(gate, order, 1)
  gate.buyers[buyerTag] = text
  changes[#changes + 1], changes[#changes + 2] = buyerTag, text
end

local function save(gate)
  if #gate.changes > 0 then redis.call('HSET', ORDERS, unpack(gate.changes)) end
  if #gate.newKeyHashes > 0 then redis.call('APPEND', KEY_HASHES, table.concat(gate.newKeyHashes)) end

  local fields = {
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
