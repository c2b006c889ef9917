import { hash } from 'node:crypto';
import { setStage } from './night.js';
import { edgeOf, Page } from './page.js';
import * as request from './requests.js';
import { BrokenPromise } from './world.js';

export const outcome = (answer) => answer.code ?? answer.state;
export const item = (fields) => ({ sku: 'phone', name: 'Phone', price: '19.90', stock: 1, ...fields });
export const buyer = (name) => ({
  token: request.shopTokenOf(name, `${name}@mail.test`),
  network: [10, ...hash('sha256', name, 'buffer').subarray(0, 3)].join('.'),
});

/** Gives a test that plays a fixed script on the virtual clock, for what would otherwise wait out real time. */
export const scene = (script) => async () => {
  const stage = setStage(1);
  const { world } = stage;
  let keys = 0;
  const ask = (work) => world.ask(work);
  const inSeconds = (seconds) => new Date(world.now + seconds * 1000).toISOString();

  async function openSale(fields, id = 'sale') {
    const times = { opensAt: inSeconds(-1), closesAt: inSeconds(86_400) };
    const document = {
      name: id,
      ...times,
      currency: 'EUR',
      entry: 'direct',
      challenge: 'never',
      items: [item()],
      ...fields,
    };
    const save = (edit) => ask(request.saveSale(id, { ...document, ...edit }));
    const saved = await save({});
    if (saved.code) throw new BrokenPromise(saved.detail);
    const edge = edgeOf(world, id, true);
    const buy = (who, lines = [{ sku: 'phone', quantity: 1 }]) =>
      ask(request.buy(who, id, { key: `key-${keys++}`, lines }));
    return {
      save,
      buy: (name, lines) => buy(buyer(name), lines),
      startPaying: (name, order) => world.insist(request.startPayment(buyer(name), order, 'stripe')),
      buyWith: (token) => buy({ token }),
      join: (name, lines = [{ sku: 'phone', quantity: 1 }]) => ask(request.join(buyer(name), id, lines)),
      leave: (name) => ask(request.leave(buyer(name), id)),
      status: () => ask(request.status(id)),
      setPaused: (isPaused) => ask((app) => app.sales.editor.setPaused(id, isPaused)),
      /** Joins from a page, which then waits by itself. */
      async openPage(name, lines = [{ sku: 'phone', quantity: 1 }]) {
        const page = new Page(world, edge, buyer(name), id);
        await page.join(lines);
        void world.spawn(() => page.run());
        return page;
      },
      look: (name) => ask(request.look(buyer(name), id)),
      pass: (name) => ask(request.pass(buyer(name), id)),
      ordersOf: (name) => ask(request.ordersOf(buyer(name), id)),
      audit: () => ask(request.audit(id)),
    };
  }

  await world.play(() =>
    script({
      ...stage,
      ask,
      inSeconds,
      openSale,
      wait: (seconds) => world.sleep(seconds * 1000),
      read: (order) => ask(request.readOrder(order)),
      shop: (order, kind, fields) => ask(request.settle(order, 'shop', { kind, ...fields })),
      alertKinds: async () => (await ask(request.alerts())).map(({ kind }) => kind),
    }),
  );
};
