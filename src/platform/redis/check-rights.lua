#!lua flags=no-writes
-- Lists the commands that the ACL of this connection's user forbids, without running any.
-- KEYS: a key like Flashgate's own. ARGV: a channel like Flashgate's own.
-- Returns the names of those commands.
local key, channel = KEYS[1], ARGV[1]
local needed = {
  { 'PUBLISH', channel, '' }, { 'SUBSCRIBE', channel }, { 'PING' }, { 'TIME' }, { 'EVAL', '', 0 },
  { 'GET', key }, { 'SET', key, '' }, { 'APPEND', key, '' }, { 'UNLINK', key }, { 'PEXPIREAT', key, 0 },
  { 'HSET', key, '', '' }, { 'HMGET', key, '' }, { 'HSCAN', key, 0 }, { 'ZADD', key, 0, '' }, { 'ZRANK', key, '' },
  { 'XADD', key, '*', '', '' }, { 'XDEL', key, '0-0' }, { 'XRANGE', key, '-', '+' },
  { 'XGROUP', 'CREATE', key, '', 0 }, { 'XREADGROUP', 'GROUP', '', '', 'STREAMS', key, '>' },
}
local forbidden = {}
for _, command in ipairs(needed) do
  if not redis.acl_check_cmd(unpack(command)) then forbidden[#forbidden + 1] = command[1] end
end
return forbidden
