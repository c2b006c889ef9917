-- wrk script. Arguments: a file of tokens, the first line to use, the method, a path whose %d is the item, the number
-- of items, a pause before each request, and the most requests to send. With a pause, a 503 is followed by its
-- Retry-After.
-- Every request has its own buyer, key and address.
local NEVER_MS = 3600000
local tokens, count, template, items

local function pace(pauseMs, left)
  local waits = {}
  function response(status, headers)
    if status == 503 then waits[#waits + 1] = 1000 * headers['retry-after'] end
  end
  function delay()
    left = left - 1
    if left < 0 then return NEVER_MS end
    if #waits == 0 then return math.random(2 * pauseMs) end
    return math.floor(table.remove(waits) * (1 + math.random() / 3))
  end
end

function init(args)
  if args[6] ~= '0' then pace(tonumber(args[6]), tonumber(args[7])) end
  tokens = io.open(args[1])
  count = tonumber(args[2])
  tokens:seek('set', count * (#tokens:read() + 1))
  items = tonumber(args[5])
  local body = args[3] == 'POST' and 'Content-Type: application/json\r\nContent-Length: 14\r\n\r\n{"quantity":1}' or '\r\n'
  template = args[3] .. ' ' .. args[4] .. ' HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n'
    .. 'Authorization: Bearer %s\r\nIdempotency-Key: key-%d\r\nX-Forwarded-For: 10.%d.%d.%d\r\n' .. body
end

function request()
  count = count + 1
  local token = tokens:read()
  if not token then
    tokens:seek('set', 0)
    token = tokens:read()
  end
  local a, b, c = math.floor(count / 65536) % 256, math.floor(count / 256) % 256, count % 256
  if items > 0 then return template:format(count % items, token, count, a, b, c) end
  return template:format(token, count, a, b, c)
end

function done(summary, latency)
  local errors = summary.errors
  print(('{"requests":%d,"seconds":%f,"refused":%d,"failed":%d,"p99Ms":%f}'):format(
    summary.requests, summary.duration / 1e6, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout, latency:percentile(99) / 1000))
end
