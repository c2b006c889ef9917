#!lua
-- Takes a batch of claims under a list of limits, or gives their permits back. The mathematics is algorithms.ts.
-- KEYS: for each limit, its current and its previous generation: hashes of subject -> packed state.
-- ARGV: JSON of the limits; words, for each claim: "take" or "give", now, since, and a subject for each limit.
-- Returns two words for each claim: the number of the limit that refused it, or 0; and the wait in ms.
local MAX_PACED_WAIT_MS, COLDEST_SHARE, ROUNDING, MAX_SUBJECTS, NOBODY = 10000, 0.1, 1e-6, 1000000, '-'
local limits, words = cjson.decode(ARGV[1]), {}
for word in string.gmatch(ARGV[2], '%S+') do words[#words + 1] = word end
local stride = 3 + #limits

local function pour(limit, state, now, share)
  local perMs, size, pouredAt = limit.limit * share / limit.windowMs, math.max(1, limit.burst * share), state[2] or now
  local level = math.max(0, (state[1] or 0) - math.max(0, now - pouredAt) * perMs)
  local waitMs = limit.paces and level / perMs or 0
  if level + 1 > size + ROUNDING then return (size - level - 1) / perMs end
  if waitMs > MAX_PACED_WAIT_MS then return MAX_PACED_WAIT_MS - waitMs end
  state[1], state[2] = level + 1, math.max(now, pouredAt)
  return waitMs
end

local function count(limit, state, now, since)
  local share = limit.warmUpMs > 0 and math.min(1, math.max(COLDEST_SHARE, (now - since) / limit.warmUpMs)) or 1
  if limit.kind == 'bucket' then return pour(limit, state, now, share) end
  local allowed = math.ceil(limit.limit * share)
  if limit.kind == 'log' then
    while state[1] and state[1] <= now do table.remove(state, 1) end
    if #state >= allowed then return now - state[1] end
    state[#state + 1] = now + limit.windowMs
    return 0
  end
  if now >= (state[2] or 0) then state[1], state[2] = 0, now + limit.windowMs end
  if state[1] >= allowed then return now - state[2] end
  state[1] = state[1] + 1
  return 0
end

local function giveBack(limit, state, now)
  for index = #state, 1, -1 do
    if state[index] == now + limit.windowMs then return table.remove(state, index) end
  end
end

for number, limit in ipairs(limits) do
  local subjects, states = {}, {}
  for at = 3 + number, #words, stride do
    if not states[words[at]] then
      states[words[at]] = {}
      subjects[#subjects + 1] = words[at]
    end
  end
  local current = redis.call('HMGET', KEYS[number * 2 - 1], unpack(subjects))
  local previous = redis.call('HMGET', KEYS[number * 2], unpack(subjects))
  for index, subject in ipairs(subjects) do
    local packed = current[index] or previous[index]
    if packed then states[subject] = cmsgpack.unpack(packed) end
  end
  limit.subjects, limit.states = subjects, states
end

local results = {}
for at = 1, #words, stride do
  local now, since, refusedBy, waitMs = tonumber(words[at + 1]), tonumber(words[at + 2]), 0, 0
  for number, limit in ipairs(limits) do
    local subject = words[at + 2 + number]
    if words[at] == 'give' then
      if limit.isGivenBack then giveBack(limit, limit.states[subject], now) end
    elseif subject ~= NOBODY then
      local result = count(limit, limit.states[subject], now, since)
      if result < 0 then
        refusedBy, waitMs = number, -result
        break
      end
      waitMs = math.max(waitMs, result)
    end
  end
  results[#results + 1] = refusedBy + waitMs == 0 and '0 0' or string.format('%d %d', refusedBy, math.ceil(waitMs))
end

for number, limit in ipairs(limits) do
  local key, fields = KEYS[number * 2 - 1], {}
  for index, subject in ipairs(limit.subjects) do
    fields[index * 2 - 1], fields[index * 2] = subject, cmsgpack.pack(limit.states[subject])
  end
  -- A flood of subjects starts the generation afresh, as it does in memory.
  if redis.call('HLEN', key) >= MAX_SUBJECTS then redis.call('UNLINK', key) end
  redis.call('HSET', key, unpack(fields))
  redis.call('PEXPIRE', key, limit.lifetimeMs * 2)
end
return table.concat(results, '\n')
