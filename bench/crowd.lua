-- wrk script. Arguments: a file of tokens, the first line to use, the request as a format, and the number of items.
-- Every request has its own buyer, key and address.
local tokens, count, template, items

function init(args)
  tokens, count, template, items = io.open(args[1]), tonumber(args[2]), args[3], tonumber(args[4])
  tokens:seek('set', count * (#tokens:read() + 1))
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
