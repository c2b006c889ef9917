import { exampleShop } from '../../examples/shop/shop.js';
import { useBrowser } from './browser.js';
import { item } from './driver.js';
import { KEYS, tokenOf } from './flashgate.js';
import { useServer, WEBHOOK_SECRET } from './loopback.js';
import { freePort } from './processes.js';
import { useFlashgate } from './profile.js';

export const WON = 'It is yours. Pay to keep it.';
export const isPurchase = (address) => /\/items\/.*\/orders$/.test(address.pathname);

/** Starts Flashgate with the example shop beside it, and a browser. */
export async function useStorefront(env) {
  // Links and return addresses must lead to the first API node, whichever node writes them.
  const port = await freePort();
  const starting = useFlashgate({ FLASHGATE_PUBLIC_URL: `http://127.0.0.1:${port}`, ...env }, { port });
  const [shop, newPage, flashgate] = await Promise.all([useServer(), useBrowser(), starting]);
  const [url] = flashgate.urls;
  shop.handle = exampleShop({
    flashgateUrl: url,
    shopKey: KEYS.FLASHGATE_SHOP_KEY,
    buyerSecret: KEYS.FLASHGATE_BUYER_SECRET,
    webhookSecret: WEBHOOK_SECRET,
  });
  const pair = (fields) =>
    item({ name: 'Midnight Runner', price: '129', listPrice: '189', imageUrl: `${shop.url}/sneaker.svg`, ...fields });
  const drop = ({ stock = 10, ...fields } = {}) =>
    flashgate.createSale({
      name: 'Midnight Runner',
      description: 'Two hundred pairs, made once.',
      currency: 'USD',
      entry: 'pass',
      loginUrl: `${shop.url}/login`,
      checkoutUrl: `${shop.url}/checkout`,
      items: [pair({ stock })],
      ...fields,
    });

  async function visit(sale, buyer = 'ann', page = undefined, token = tokenOf(buyer)) {
    const opened = page ?? (await newPage());
    await opened.goto(`${url}/s/${sale.id}#token=${token}`);
    return opened;
  }
  return { shop, newPage, flashgate, url, pair, drop, visit };
}
