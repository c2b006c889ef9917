#!lua flags=allow-oom
-- Stores a node's post, and drops those of nodes that have gone quiet.
-- KEYS: a hash of node -> "<second> <post>". ARGV: the node, its post, how many milliseconds a post lasts.
local now = tonumber(redis.call('TIME')[1])
redis.call('HSET', KEYS[1], ARGV[1], now .. ' ' .. ARGV[2])
redis.call('PEXPIRE', KEYS[1], ARGV[3])
local posts = redis.call('HGETALL', KEYS[1])
for index = 1, #posts, 2 do
  if (now - tonumber(string.match(posts[index + 1], '^%d+'))) * 1000 > tonumber(ARGV[3]) then
    redis.call('HDEL', KEYS[1], posts[index])
  end
end
