#!lua
-- Stores a value unless a later edition is there, ends the lease, and tells the nodes of a change.
-- KEYS: the entry. ARGV: the edition, the JSON, how long it is fresh and how long it is kept in ms, the channel.
-- Returns "stored" or "outdated".
local stored = tonumber(redis.call('HGET', KEYS[1], 'edition')) or -math.huge
if tonumber(ARGV[1]) < stored then return 'outdated' end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('HSET', KEYS[1], 'edition', ARGV[1], 'json', ARGV[2], 'freshUntil', now + ARGV[3], 'leasedUntil', 0)
redis.call('PEXPIRE', KEYS[1], ARGV[4])
if tonumber(ARGV[1]) > stored then redis.call('PUBLISH', ARGV[5], KEYS[1]) end
return 'stored'
