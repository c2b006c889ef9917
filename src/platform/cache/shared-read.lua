#!lua
-- Reads a cached value and, in the same step, hands out the lease to load it if it is missing or stale.
-- KEYS: the entry. ARGV: the edition that the caller has, the lease's lifetime in ms.
-- Returns "load" (the lease is the caller's) or "use"; the edition, or nil; the JSON, unless the caller has it.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local edition, freshUntil, leasedUntil = unpack(redis.call('HMGET', KEYS[1], 'edition', 'freshUntil', 'leasedUntil'))
local verdict = 'use'
if now >= (tonumber(freshUntil) or 0) and now >= (tonumber(leasedUntil) or 0) then
  verdict = 'load'
  redis.call('HSET', KEYS[1], 'leasedUntil', now + ARGV[2])
  if not edition then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
end
local isNews = edition and tonumber(edition) > tonumber(ARGV[1])
return { verdict, edition, isNews and redis.call('HGET', KEYS[1], 'json') }
