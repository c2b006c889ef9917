// This night is a sale that is paid for in a WooCommerce shop. The real adapter talks to the stand-in, and calls get lost.

import { WooCommerce } from '../../dist/payments/adapters/woocommerce/provider.js';
import { restOver } from '../../dist/payments/adapters/woocommerce/rest.js';
import { metaOf, WooCommerceModel } from '../support/providers/woocommerce-model.js';
import * as request from './requests.js';
import { World } from './world.js';

const [SALE, MINUTE, ON_THE_SHELF] = ['mugs', 60_000, 8];
const JOBS = /^(expiry|payments of orders|shop |woocommerce (poll|close|refund))/;
const centsOf = (amount) => Math.round(amount * 100);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Each life of the node gets its own adapter, whose calls end with it. */
function connect(world, night) {
  const chance = world.chanceOf('line to the shop');
  const PAGE = { status: 200, text: '<html>' };
  Object.defineProperty(world.outside, 'providers', {
    enumerable: true,
    get() {
      const life = ++night.lives;
      const send = async (call) => {
        await world.sleep(chance.upTo(600));
        if (life !== night.lives || (!world.app && night.hasStarted)) return new Promise(() => {});
        if (night.isFlaky && chance.happens(0.15)) return PAGE;
        const answer = night.shop.answer(JSON.parse(JSON.stringify(call)));
        if (call.method !== 'GET') world.note('in the shop:', call, answer.status);
        await world.sleep(chance.upTo(400));
        return night.isFlaky && chance.happens(0.15) ? PAGE : answer;
      };
      const clock = { elapsed: () => world.elapsed + 1, now: () => world.now };
      return {
        ready: new Map([['woocommerce', new WooCommerce(new URL('http://shop.invalid'), restOver(send), clock)]]),
        faults: new Map(),
        unset: [],
      };
    },
  });
}

async function playBuyer(world, { shop, seen }, name) {
  const chance = world.chanceOf(name);
  const who = { token: request.shopTokenOf(name) };
  await world.sleep(chance.upTo(40_000));
  const order = await world.insist(
    request.buy(who, SALE, { key: name, lines: [{ sku: 'mug', quantity: 1 + chance.upTo(1) }] }),
  );
  if (order.state !== 'held') return;
  await world.insist((app) => request.giveAddress({ ...order, country: 'GB' }, name)(app));
  const starts = await Promise.all(
    Array.from({ length: 1 + chance.upTo(1) }, () => world.insist(request.startPayment(who, order, 'woocommerce'))),
  );
  const { url } = starts.find((start) => start.url) ?? {};
  if (!url) return;
  const there = shop.orders.get(Number(url.split('=')[1]));
  seen.push({ order, there });
  world.check(centsOf(there.total) === centsOf(order.total), 'The shop asks for the total that the buyer saw.', there);

  const deed = chance.pick(['pays', 'pays', 'pays', 'pays late', 'leaves', 'is cancelled', 'transfers']);
  await world.sleep(chance.upTo(deed === 'pays late' ? 70_000 : 10_000));
  world.note(name, deed);
  if (deed === 'leaves' || (there.status !== 'pending' && deed !== 'pays late')) return;
  if (deed === 'is cancelled') return shop.changeOrder(there, { status: 'cancelled' });
  if (deed === 'transfers') {
    shop.changeOrder(there, { status: 'on-hold', payment_method: 'bacs' });
    await world.sleep(chance.upTo(90_000));
    if (chance.happens(0.2)) return world.insist(request.settle(order, 'operator', { kind: 'cancel' }));
    if (there.status !== 'on-hold') return;
    return shop.changeOrder(there, { status: chance.pick(['processing', 'cancelled']) });
  }
  shop.pay(there);
  await world.sleep(chance.upTo(20_000));
  const afterwards = {
    refundsThere: () => shop.answer({ method: 'POST', route: `orders/${there.id}/refunds`, json: { amount: '1.00' } }),
    cancelsThere() {
      if (there.status === 'processing') shop.changeOrder(there, { status: 'cancelled', wasCancelled: true });
    },
    cancelsHere: () => world.insist(request.settle(order, 'operator', { kind: 'cancel' })),
    refundsALine: () =>
      world.insist(
        request.settle(order, 'operator', {
          kind: 'ask_for_refund',
          reference: 'one',
          lines: [{ sku: 'mug', quantity: 1 }],
          restock: true,
        }),
      ),
    nothing() {},
  };
  await afterwards[chance.pick([...Object.keys(afterwards), 'nothing'])]();
}

/** Gives the first thing on which the shop and the ledger differ. */
async function difference(world, { seen, mug }) {
  let sold = 0;
  for (const { order, there } of seen) {
    const here = await world.insist(request.readOrder(order));
    const [taken, refunded] = [
      there.date_paid_gmt ? centsOf(there.total) : 0,
      centsOf(sum(there.refunds.map(({ amount }) => Number(amount)))),
    ];
    const isOwed = there.payment_method === 'bacs' && here.state === 'refund_due';
    if (here.state === 'held' || ['pending', 'on-hold'].includes(there.status))
      return ['An order is open.', here, there];
    if (centsOf(here.refundedAmount ?? 0) !== refunded) return ['The refunds differ.', here, there];
    if ((here.state === 'paid') !== (taken > refunded && !isOwed)) return ['The money differs.', here, there];
    if ((here.state === 'paid') !== (there.status === 'processing'))
      return ['The shop would ship what is not sold, or not ship what is.', here, there];
    // Units that the seller has put back in the shop are the shop's again.
    if (!there.wasCancelled) sold += here.lines[0].sold ?? (here.state === 'paid' ? here.quantity : 0);
  }
  return mug.stock_quantity === ON_THE_SHELF - sold
    ? undefined
    : ["The shop's count is not what it was, less what was sold.", mug, sold];
}

export async function playShop(seed, onNote) {
  const world = new World(seed, onNote);
  const chance = world.chanceOf('shop night');
  const shop = new WooCommerceModel(() => world.now, 'http://shop.invalid');
  const mug = shop.addProduct({ name: 'Mug', sku: 'mug', manage_stock: true, stock_quantity: ON_THE_SHELF });
  shop.answer({ method: 'POST', route: 'taxes', json: { country: 'GB', rate: chance.pick(['20', '19', '5.5']) } });
  const night = { shop, mug, seen: [], lives: 0, isFlaky: false, hasStarted: false };
  connect(world, night);
  world.runsJob = (name) => JOBS.test(name);
  const closesAt = world.now + 50_000;
  const stock = 3 + chance.upTo(3);
  const price = chance.pick(['9.99', '10.00', '0.03', '24.95']);
  const sale = {
    name: 'Mugs',
    currency: 'GBP',
    entry: 'direct',
    challenge: 'never',
    holdSeconds: 20,
    checkoutSeconds: 20,
    payWith: ['woocommerce'],
    shipTo: ['GB'],
    shippingFee: '4.50',
  };

  async function watchTheShelf() {
    for (; world.now < closesAt; await world.sleep(500)) {
      const putBack = sum(night.seen.map(({ there }) => (there.wasCancelled ? there.line_items[0].quantity : 0)));
      world.check(
        mug.stock_quantity <= ON_THE_SHELF - stock + putBack,
        "No unit on offer is on the shop's shelf.",
        mug,
      );
    }
  }

  await world.play(async () => {
    night.hasStarted = true;
    const times = { opensAt: new Date(world.now).toISOString(), closesAt: new Date(closesAt).toISOString() };
    await world.insist(
      request.saveSale(SALE, {
        ...sale,
        ...times,
        items: [{ sku: 'mug', name: 'Mug', price, stock, limitPerBuyer: 2 }],
      }),
    );
    world.check(
      await world.until(() => mug.stock_quantity === ON_THE_SHELF - stock, 10_000, 200),
      'The stock is taken.',
    );
    night.isFlaky = chance.happens(0.7);
    const buyers = Array.from({ length: 6 }, (_buyer, number) =>
      world.spawn(() => playBuyer(world, night, `buyer${number}`)),
    );
    world.spawn(watchTheShelf);
    await world.sleep(chance.upTo(50_000));
    world.transactionsToLive = chance.upTo(30);
    if (!(await world.until(() => !world.app, 10_000, 500))) world.kill();
    await world.start();
    await Promise.all(buyers);
    night.isFlaky = false;
    await world.sleep(closesAt - world.now);
    await world.until(async () => !(await difference(world, night)), 15 * MINUTE, 5000);
    const [what, ...facts] = (await difference(world, night)) ?? [];
    world.check(!what, what, facts);

    const shown = [...shop.orders.values()]
      .filter((order) => order.status !== 'checkout-draft')
      .map((order) => metaOf(order, 'flashgate_order'));
    world.check(new Set(shown).size === shown.length, 'No order is doubled.', shown);
    const audit = await world.insist(request.audit(SALE));
    world.check(audit.balanced, 'The books balance.', audit);
  });
  return world.digest;
}
