import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { buyerTokenSigner } from '../buyers/tokens.ts';
import { AdminClient } from '../client/admin.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import { formatTime } from '../contract/time.ts';
import { packageFile } from '../platform/package-files.ts';
import { closeOnSignal } from './options.ts';
import { startThrowaway } from './throwaway.ts';

const DAY_SECONDS = 86_400;

export const demo = new Command('demo')
  .description('run an example sale and an example shop on loopback, in a temporary folder')
  .action(async () => {
    const shop = createServer();
    await once(shop.listen(0, '127.0.0.1'), 'listening');
    const shopUrl = `http://127.0.0.1:${(shop.address() as AddressInfo).port}`;
    const webhookSecret = `whsec_${randomBytes(32).toString('base64')}`;
    const { url, secrets, close } = await startThrowaway({
      FLASHGATE_PORT: process.env.FLASHGATE_PORT,
      FLASHGATE_WEBHOOK_URL: `${shopUrl}/webhooks`,
      FLASHGATE_WEBHOOK_SECRET: webhookSecret,
    });
    closeOnSignal(close);
    const { exampleShop } = await import(pathToFileURL(packageFile('examples/shop/shop.js')).href);
    shop.on(
      'request',
      exampleShop({ flashgateUrl: url, shopKey: secrets.shopKey, buyerSecret: secrets.buyerSecret, webhookSecret }),
    );
    await new AdminClient({ url, key: secrets.adminKey }).applySale('demo', demoSale(shopUrl));

    const buyerToken = buyerTokenSigner(secrets.buyerSecret, DAY_SECONDS)('demo-buyer');
    console.log(`Flashgate is selling. Nothing is kept after Ctrl-C.

  The sale     ${url}/s/demo
  The console  ${url}/admin   (key: ${secrets.adminKey})

Or buy a unit from here:

curl -X POST ${url}/v1/sales/demo/items/eu-42/orders -H 'Idempotency-Key: first-try' -H 'Authorization: Bearer ${buyerToken}' -H 'Content-Type: application/json' -d '{"quantity":1}'
`);
  });

function demoSale(shopUrl: string): SaleDocument {
  const pair = { price: '129.00', listPrice: '189.00', stock: 25, imageUrl: `${shopUrl}/sneaker.svg` };
  return {
    name: 'Midnight Runner',
    description: 'Two hundred pairs, made once. One pair for each person.',
    opensAt: formatTime(Date.now()),
    closesAt: formatTime(Date.now() + DAY_SECONDS * 1000),
    currency: 'USD',
    entry: 'direct',
    limitPerBuyer: 1,
    loginUrl: `${shopUrl}/login`,
    checkoutUrl: `${shopUrl}/checkout`,
    items: [38, 39, 40, 41, 42, 43, 44, 45].map((size) => ({ sku: `eu-${size}`, name: `EU ${size}`, ...pair })),
  };
}
