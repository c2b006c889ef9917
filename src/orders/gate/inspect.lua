#!lua flags=no-writes
-- One moment of a gate, with a page of its key hashes.
-- ARGV: the epoch that the caller's position belongs to, that position and the page's size, in characters.
-- Returns nil if the gate is missing; else "ready" or "not_ready", the counts, 1 if orders are queued but the
-- stream is empty, the page's position and the page.
--include gate.lua
local gate = readGate()
if not gate then return nil end
local from, size = gate.epoch == ARGV[1] and tonumber(ARGV[2]) or 0, tonumber(ARGV[3])
return {
  gate.isReady and 'ready' or 'not_ready',
  redis.call('HGETALL', COUNTS),
  gate.backlog > 0 and redis.call('XLEN', STREAM) == 0 and 1 or 0,
  from,
  size > 0 and redis.call('GETRANGE', KEY_HASHES, from, from + size - 1) or '',
}
