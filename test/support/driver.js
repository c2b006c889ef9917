import { randomUUID } from 'node:crypto';
import { http, inParallel, KEYS, tokenOf } from './flashgate.js';
import { until } from './processes.js';

export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
export const item = (fields) => ({ sku: 'phone', name: 'Phone', price: '19.90', stock: 10, ...fields });

export function saleDocument({ stock = 10, ...fields } = {}) {
  const times = { opensAt: inSeconds(-60), closesAt: inSeconds(3600) };
  return {
    name: 'Test sale',
    ...times,
    currency: 'CNY',
    entry: 'direct',
    challenge: 'never',
    items: [item({ stock })],
    ...fields,
  };
}

/** An order's state, or a refusal's code. */
export const outcome = (answer) => answer.body.code ?? answer.body.state;

/** Drives Flashgate through its public routes. Each call goes to the next of `urls`. */
export function driver(urls) {
  let turn = 0;
  const call = (method, path, options) => http(method, (options?.url ?? urls[turn++ % urls.length]) + path, options);
  const admin = (method, path, json, options) =>
    call(method, `/v1/admin${path}`, { bearer: KEYS.FLASHGATE_ADMIN_KEY, json, ...options });
  const shop = (method, path, json) =>
    call(method, `/v1/shop/orders/${path}`, { bearer: KEYS.FLASHGATE_SHOP_KEY, json });
  const as = (buyer, method, path, options) => call(method, path, { bearer: tokenOf(buyer), ...options });

  /** Waits until every node reads `path` alike: an edit may take a second to reach them all. */
  const agreeOn = (path) =>
    until(`the nodes to agree on ${path}`, async () => {
      const answers = await Promise.all(urls.map((url) => admin('GET', path, undefined, { url })));
      return answers.every(({ status, text }) => status === 200 && text === answers[0].text);
    });

  function handleOf(id, document) {
    const edit = async (answering) => {
      const answer = await answering;
      if (answer.status < 300) await agreeOn(`/sales/${id}`);
      return answer;
    };
    const sale = {
      id,
      document,
      path: `/v1/sales/${id}`,
      save: (fields) => edit(admin('PUT', `/sales/${id}`, { ...document, ...fields })),
      post: (action) => edit(admin('POST', `/sales/${id}/${action}`)),
      upload: (method, file, body) =>
        edit(admin(method, `/sales/${id}/${file}`, undefined, { body, headers: { 'content-type': 'text/csv' } })),
      status: async () => (await call('GET', `${sale.path}/status`)).body,
      audit: async () => (await admin('GET', `/sales/${id}/audit`)).body,
      ordersOf: async (buyer) => (await as(buyer, 'GET', `${sale.path}/orders`)).body.orders,

      join: (buyer, options) => as(buyer, 'POST', `${sale.path}/room`, options),
      choose: (buyer, lines, options) => sale.join(buyer, { json: { lines }, ...options }),
      leave: (buyer) => as(buyer, 'DELETE', `${sale.path}/room`),
      placeOf: async (buyer) => (await as(buyer, 'GET', `${sale.path}/room`)).body,
      pass: (buyer, options) => as(buyer, 'POST', `${sale.path}/passes`, options),

      /** One purchase request, and its first answer. */
      send: (buyer, { sku = 'phone', key = randomUUID(), quantity = 1, lines, headers, ...options } = {}) =>
        as(buyer, 'POST', `${sale.path}${lines ? '' : `/items/${encodeURIComponent(sku)}`}/orders`, {
          json: lines ? { lines } : { quantity },
          headers: { 'idempotency-key': key, ...headers },
          ...options,
        }),

      /** A purchase followed to its final answer. `firstStatus` is that of the purchase request. */
      async buy(buyer, options) {
        const first = await sale.send(buyer, options);
        let answer = first;
        const credential = options?.bearer && !buyer ? { bearer: options.bearer } : {};
        while (answer.body.state === 'queued')
          answer = await as(buyer, 'GET', `/v1/orders/${first.body.id}?wait=5`, credential);
        return { ...answer, firstStatus: first.status };
      },

      /** Gets a pass, and buys with it. */
      async buyInTurn(buyer, options) {
        const answer = await sale.pass(buyer);
        return answer.status === 201 ? sale.buy(buyer, { bearer: answer.body.pass, ...options }) : answer;
      },

      /** Answers the roll call for all these buyers until `count` of them are called, and gives those. */
      calledAmong: (buyers, count = 1, timeoutMs = 40_000) =>
        until(
          `${count} to be called`,
          async () => {
            const states = await inParallel(
              buyers.length,
              20,
              async (index) => (await sale.placeOf(buyers[index])).state,
            );
            const called = buyers.filter((_buyer, index) => states[index] === 'called');
            return called.length >= count && called;
          },
          timeoutMs,
        ),

      /** A held order. Tries again on sold_out, because a unit that came back may take a moment to show everywhere. */
      win: (buyer, options) =>
        until(`${buyer} to win`, async () => {
          const { body } = await sale.buy(buyer, options);
          if (body.state === 'held') return body;
          throw Object.assign(new Error(`${buyer}: ${JSON.stringify(body)}`), { isFinal: body.code !== 'sold_out' });
        }),

      /** The items' counts, once the audit balances with nothing queued. */
      counts: (timeoutMs = 15_000) =>
        until(
          'the audit to balance',
          async () => {
            const audit = await sale.audit();
            if (audit.balanced && audit.items.every(({ queued }) => queued === 0)) return audit.items;
            throw new Error(JSON.stringify(audit));
          },
          timeoutMs,
        ),
    };
    return sale;
  }

  return {
    urls,
    call,
    admin,
    shop,
    as,
    agreeOn,
    handleOf,
    async setRules(rules) {
      const { status, text } = await admin('PUT', '/rules', { rules });
      if (status !== 200) throw new Error(text);
      await agreeOn('/rules');
    },
    pay: (order, reference = `payment-${order.id}`) => shop('POST', `${order.id}/pay`, { reference }),
    cancel: (order) => as(order.buyer, 'POST', `/v1/orders/${order.id}/cancel`),
    /** For the shop, which reads the ledger, and for the buyer, who reads a cluster's gate a moment behind it. */
    reaches: (order, state) =>
      until(
        `the order to be ${state}`,
        async () =>
          outcome(await shop('GET', order.id)) === state &&
          outcome(await as(order.buyer, 'GET', `/v1/orders/${order.id}`)) === state,
      ),
    async createSale(fields) {
      const sale = handleOf(`sale-${randomUUID().slice(0, 8)}`, saleDocument(fields));
      const { status, text } = await sale.save();
      if (status !== 201) throw new Error(`The sale was not created: ${text}`);
      return sale;
    },
  };
}
