#!lua flags=allow-oom
-- Stores a room's progress unless another caller was first, or the room is gone.
-- KEYS: the room. ARGV: the progress that was read, the next. Returns "saved" or "outdated".
local drawn, progress = unpack(redis.call('HMGET', KEYS[1], 'drawn', 'progress'))
if drawn ~= '1' or (progress or '') ~= ARGV[1] then return 'outdated' end
redis.call('HSET', KEYS[1], 'progress', ARGV[2])
return 'saved'
