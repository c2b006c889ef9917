-- Answers requests for a pass while a sale has no free unit, as Flashgate's Flashgate-Sold-Out header tells.
-- Purchases never come here, and a winner repeats one with the buyer token, so no retry is refused.
local LAPSE_SECONDS, ASK_EVERY_SECONDS = 1, 0.1
local BODY = '{"title":"Too few units are free.","status":409,"code":"sold_out"}'

local sales = ngx.shared.sold_out
local nextAskAt = {}
local sold_out = {}

function sold_out.answer()
  local sale = ngx.var.sale
  if not sales:get(sale) or ngx.req.get_method() ~= 'POST' then return end
  -- Now and then one goes through, and its answer renews or ends the memory.
  if ngx.now() >= (nextAskAt[sale] or 0) then
    nextAskAt[sale] = ngx.now() + ASK_EVERY_SECONDS
    return
  end
  ngx.status = 409
  ngx.header['Content-Type'] = 'application/problem+json'
  ngx.header['Content-Length'] = #BODY
  ngx.header['Access-Control-Allow-Origin'] = '*'
  ngx.req.discard_body()
  ngx.print(BODY)
  return ngx.exit(ngx.HTTP_OK)
end

function sold_out.learn()
  if ngx.var.upstream_http_flashgate_sold_out then
    sales:set(ngx.var.sale, true, LAPSE_SECONDS)
  elseif ngx.status == 201 then
    sales:delete(ngx.var.sale)
    nextAskAt[ngx.var.sale] = nil
  end
end

return sold_out
