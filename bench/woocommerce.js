import { setTimeout } from 'node:timers/promises';
import { BuyerClient } from '../dist/client/buyer.js';
import { startEmbedded } from '../test/support/deployment.js';
import { inParallel, tokenOf } from '../test/support/flashgate.js';
import { startWooCommerce } from '../test/support/providers/woocommerce.js';

const [WINNERS, BEARS_AT_ONCE] = [500, 4];

/** All winners ask for their page at once, of a stand-in that takes a second for each call. */
export async function woocommerce() {
  const shop = await startWooCommerce();
  shop.model.addProduct({ name: 'Phone', sku: 'phone', manage_stock: true, stock_quantity: WINNERS });
  await shop.call('POST', 'taxes', { country: 'GB', rate: '20' });
  let [atOnce, mostAtOnce, calls] = [0, 0, 0];
  shop.around = async (_call, work) => {
    calls++;
    mostAtOnce = Math.max(mostAtOnce, ++atOnce);
    const isTooMany = atOnce > BEARS_AT_ONCE;
    await setTimeout(1000);
    atOnce--;
    return isTooMany ? { status: 503, text: 'Too busy' } : work();
  };
  const flashgate = await startEmbedded(shop.env);
  const terms = { stock: WINNERS, currency: 'GBP', holdSeconds: 900, payWith: ['woocommerce'], shipTo: ['GB'] };
  const sale = await flashgate.createSale(terms);
  const address = { country: 'GB', street: '1 High Street', city: 'London', postalCode: 'N1 9GU' };
  const from = performance.now();
  const pages = await inParallel(WINNERS, WINNERS, async (index) => {
    const client = new BuyerClient({ url: flashgate.urls[0], sale: sale.id, token: tokenOf(`buyer-${index}`) });
    const { id } = await sale.win(`buyer-${index}`);
    await client.giveDetails(id, { name: 'Ann Lee', address });
    return client.pay(id, { provider: 'woocommerce' }, { patienceMs: 3_600_000 }).catch(() => undefined);
  });
  const seconds = ((performance.now() - from) / 1000).toFixed(0);
  console.log(
    `\n### WooCommerce\n\n${pages.filter(Boolean).length} of ${WINNERS} winners had their page within ${seconds} s, of holds of 900 s. The shop had ${calls} calls, at most ${mostAtOnce} at once.`,
  );
  await Promise.all([flashgate.stop(), shop.stop()]);
}
