#!lua
-- Takes a batch of claims under a list of limits, or gives their permits back. The mathematics is algorithms.ts.
-- KEYS: for each limit, its current and its previous generation: hashes of subject -> packed state.
-- ARGV: JSON of the limits; JSON of the claims, as columns: isGiven, now, since, and subjects for each limit.
-- Returns three numbers for each claim that cannot go on at once: its own, that of the limit that refused it or 0,
-- and the wait in ms.
local MAX_PACED_WAIT_MS, COLDEST_SHARE, ROUNDING, MAX_SUBJECTS, NOBODY = 10000, 0.1, 1e-6, 1000000, '-'
local limits, claims = cjson.decode(ARGV[1]), cjson.decode(ARGV[2])
local max, pack = math.max, cmsgpack.pack

local function pour(limit, state, now, share)
  local perMs, size, pouredAt = limit.limit * share / limit.windowMs, max(1, limit.burst * share), state[2] or now
  local level = max(0, (state[1] or 0) - max(0, now - pouredAt) * perMs)
  local waitMs = limit.paces and level / perMs or 0
  if level + 1 > size + ROUNDING then return (size - level - 1) / perMs end
  if waitMs > MAX_PACED_WAIT_MS then return MAX_PACED_WAIT_MS - waitMs end
  state[1], state[2] = level + 1, max(now, pouredAt)
  return waitMs
end

local function count(limit, state, now, since)
  local share = limit.warmUpMs > 0 and math.min(1, max(COLDEST_SHARE, (now - since) / limit.warmUpMs)) or 1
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

-- A subject's first claim always goes on, and leaves a state that depends on the moment alone. Most claims are such.
local function firstStates(limit)
  return setmetatable({}, { __index = function(known, now)
    local state = limit.kind == 'log' and {} or { 0, 0 }
    count(limit, state, now, now)
    known[now] = pack(state)
    return known[now]
  end })
end

-- A whole batch may share one subject, and its log can be long.
local function distinctOf(subjects)
  local distinct, slots = {}, {}
  for claim = 1, #subjects do
    local subject = subjects[claim]
    if not slots[subject] then slots[subject], distinct[#distinct + 1] = #distinct + 1, subject end
  end
  return distinct, slots
end

local refusedBy, waitMs = {}, {}
for number, limit in ipairs(limits) do
  local key, subjects, states = KEYS[number * 2 - 1], claims.subjects[number], {}
  local distinct, slots = distinctOf(subjects)
  local firstStateAt = firstStates(limit)
  local current = redis.call('HMGET', key, unpack(distinct))
  local previous = redis.call('HMGET', KEYS[number * 2], unpack(distinct))
  for claim = 1, #subjects do
    local subject, now, isGiven = subjects[claim], claims.now[claim], claims.isGiven[claim]
    if subject ~= NOBODY and not refusedBy[claim] and (limit.isGivenBack or not isGiven) then
      local slot = slots[subject]
      local state = states[slot] or current[slot] or previous[slot]
      if state then
        if type(state) == 'string' then state = cmsgpack.unpack(state) end
        states[slot] = state
        local result = isGiven and 0 or count(limit, state, now, claims.since[claim])
        if isGiven then giveBack(limit, state, now) end
        if result < 0 then refusedBy[claim], waitMs[claim] = number, -result end
        if result > 0 then waitMs[claim] = max(waitMs[claim] or 0, result) end
      elseif not isGiven then
        states[slot] = firstStateAt[now]
      end
    end
  end

  local fields, size = {}, 0
  for slot, state in pairs(states) do
    fields[size + 1], fields[size + 2], size = distinct[slot], type(state) == 'string' and state or pack(state), size + 2
  end
  -- A flood of subjects starts the generation afresh, as it does in memory.
  if redis.call('HLEN', key) >= MAX_SUBJECTS then redis.call('UNLINK', key) end
  if size > 0 then redis.call('HSET', key, unpack(fields)) end
  redis.call('PEXPIRE', key, limit.lifetimeMs * 2)
end

local results = {}
for claim, wait in pairs(waitMs) do results[#results + 1] = { claim, refusedBy[claim] or 0, math.ceil(wait) } end
return results
