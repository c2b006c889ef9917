#!lua flags=allow-oom
-- Takes or renews a lease.
-- KEYS: the lease. ARGV: the owner's token, the lifetime in ms. Returns "yours" or "taken".
local owner = redis.call('GET', KEYS[1])
if owner and owner ~= ARGV[1] then return 'taken' end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 'yours'
