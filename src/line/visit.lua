#!lua
-- Looks up or gives out places, by Redis's clock. memory-rooms.ts does the same in one process.
-- KEYS: the room (hash: drawn, length, progress); the draw (tickets, all of score 0); late places (entrant -> place).
-- ARGV: opensAt, when the keys expire, the most places; then a ticket and the place it is leaving ("" to look) each.
-- Returns 1 if drawn, the draw's size, the line's length, the progress, and the places: 0 for none, -1 for undrawn.
local ROOM, DRAW, LATE, NO_PLACE, UNDRAWN = KEYS[1], KEYS[2], KEYS[3], 0, -1
local drawn, length, progress = unpack(redis.call('HMGET', ROOM, 'drawn', 'length', 'progress'))
local time = redis.call('TIME')
local isDrawn = drawn == '1' or time[1] * 1000 + time[2] / 1000 >= tonumber(ARGV[1])
length = tonumber(length) or 0
local places, hasChanged = {}, isDrawn and drawn ~= '1'

for index = 4, #ARGV, 2 do
  local ticket, entrant = ARGV[index], string.sub(ARGV[index], 13)
  local place
  if isDrawn then
    place = tonumber(redis.call('HGET', LATE, entrant)) or (redis.call('ZRANK', DRAW, ticket) or -1) + 1
  else
    place = redis.call('ZSCORE', DRAW, ticket) and UNDRAWN or NO_PLACE
  end
  if place == tonumber(ARGV[index + 1]) and length < tonumber(ARGV[3]) then
    length, hasChanged = length + 1, true
    place = isDrawn and length or UNDRAWN
    if isDrawn then redis.call('HSET', LATE, entrant, place) else redis.call('ZADD', DRAW, 0, ticket) end
  end
  places[#places + 1] = place
end

-- Also when the sale has been moved later, so that the room lasts as long as it does.
if hasChanged or (length > 0 and redis.call('PEXPIRETIME', ROOM) < tonumber(ARGV[2])) then
  redis.call('HSET', ROOM, 'drawn', isDrawn and 1 or 0, 'length', length)
  for _, key in ipairs(KEYS) do redis.call('PEXPIREAT', key, ARGV[2]) end
end
return { isDrawn and 1 or 0, redis.call('ZCARD', DRAW), length, progress or '', places }
