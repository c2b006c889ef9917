#!lua flags=no-writes
-- ARGV: buyer tags. Returns nil unless the gate is ready; else each buyer's lines.
--include gate.lua
local gate = readGate()
if not (gate and gate.isReady) then return nil end
return redis.call('HMGET', ORDERS, unpack(ARGV))
