import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { restOver, sendTo } from '../../../dist/payments/adapters/woocommerce/rest.js';
import { REAL_CHANCE } from '../../../dist/platform/chance.js';
import { WooCommerceModel } from './woocommerce-model.js';

function shopAt(url, key, secret, gateway) {
  const env = { FLASHGATE_WOOCOMMERCE_URL: url, FLASHGATE_WOOCOMMERCE_KEY: key, FLASHGATE_WOOCOMMERCE_SECRET: secret };
  const rest = restOver(sendTo(new URL(url), key, secret, { clock: Date, chance: REAL_CHANCE }));
  return { url, env, gateway, call: (method, route, json, query) => rest(method, route, { json, query }) };
}

/** `around` may take the place of a call, or of its answer. It gets the call, and a function that carries it out. */
export async function startWooCommerce() {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, shop.url);
    const [{ method }, query, body] = [request, Object.fromEntries(searchParams), await text(request)];
    const call = {
      method,
      route: pathname.replace('/wp-json/wc/v3/', ''),
      query,
      json: body.startsWith('{') ? JSON.parse(body) : undefined,
    };
    const isKnown = query.oauth_consumer_key === 'ck_test';
    const work = () =>
      isKnown
        ? model.answer(call)
        : {
            status: 401,
            text: '{"code":"woocommerce_rest_authentication_error","message":"Consumer key is invalid."}',
          };
    const answer =
      pathname === '/pay' ? payPage(method, model.orders.get(Number(query.id))) : await shop.around(call, work);
    response.writeHead(answer.status, { 'content-type': 'text/html; charset=utf-8' }).end(answer.text);
  });
  function payPage(method, order) {
    if (order.status !== 'pending') return { status: 200, text: 'It cannot be paid for.' };
    if (method === 'GET')
      return { status: 200, text: `<form method="post">£${order.total} <button>Pay for order</button></form>` };
    model.pay(order);
    return { status: 200, text: 'Your order has been received.' };
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const model = new WooCommerceModel(Date.now, url);
  const stop = () => server.close().closeAllConnections();
  const shop = { ...shopAt(url, 'ck_test', 'cs_test', model.gateway), model, stop, around: (_call, work) => work() };
  return shop;
}

/** Gives the real site that the environment names, or else the stand-in. */
export function testShop() {
  const { TEST_WOOCOMMERCE_URL: url, TEST_WOOCOMMERCE_KEY: key, TEST_WOOCOMMERCE_SECRET: secret } = process.env;
  if (!url) return startWooCommerce();
  if (!['127.0.0.1', 'localhost'].includes(new URL(url).hostname))
    throw new Error('The test site must be on loopback.');
  return { ...shopAt(url, key, secret, process.env.TEST_WOOCOMMERCE_GATEWAY), stop() {} };
}
