import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { buyerTokenSigner } from '../buyers/tokens.ts';
import { AdminClient } from '../client/admin.ts';
import { packageFile } from '../platform/package-files.ts';
import { demoMailbox } from './demo-mailbox.ts';
import { demoProvider } from './demo-provider.ts';
import { demoSales, demoSeries } from './demo-sales.ts';
import { startDemoSite } from './demo-site.ts';
import { closeOnSignal } from './options.ts';
import { startThrowaway } from './throwaway.ts';

const DAY_SECONDS = 86_400;

export const demo = new Command('demo')
  .description('run example sales and an example shop on loopback, in a temporary folder')
  .action(async () => {
    const shop = createServer();
    await once(shop.listen(0, '127.0.0.1'), 'listening');
    const shopUrl = `http://127.0.0.1:${(shop.address() as AddressInfo).port}`;
    const webhookSecret = `whsec_${randomBytes(32).toString('base64')}`;
    const [mailer, texter] = [demoMailbox('mail'), demoMailbox('text messages')];
    const provider = demoProvider(`${shopUrl}/pay`);
    const { url, secrets, close } = await startThrowaway(
      {
        FLASHGATE_PORT: process.env.FLASHGATE_PORT,
        FLASHGATE_WEBHOOK_URL: `${shopUrl}/webhooks`,
        FLASHGATE_WEBHOOK_SECRET: webhookSecret,
      },
      { mailer, texter, providers: { ready: new Map([['stripe', provider]]), faults: new Map(), unset: [] } },
    );
    closeOnSignal(close);
    const { exampleShop } = await import(pathToFileURL(packageFile('examples/shop/shop.js')).href);
    const shopRoutes = exampleShop({
      flashgateUrl: url,
      shopKey: secrets.shopKey,
      buyerSecret: secrets.buyerSecret,
      webhookSecret,
    });
    const standIns = new Map([
      ['/mail', mailer.show],
      ['/texts', texter.show],
      ['/pay', provider.show],
    ]);
    shop.on('request', (request, response) =>
      (standIns.get(request.url?.split('?')[0] ?? '') ?? shopRoutes)(request, response),
    );
    const admin = new AdminClient({ url, key: secrets.adminKey });
    await admin.call('PUT', '/v1/admin/storefront', { json: { name: 'Example shop', logoUrl: `${shopUrl}/logo.svg` } });
    for (const [id, sale] of Object.entries(demoSales(shopUrl))) await admin.applySale(id, sale);
    await admin.call('PUT', '/v1/admin/texts', { json: { countries: ['CN', 'US', 'GB', 'DE'], perDay: 1000 } });
    await admin.call('PUT', '/v1/admin/series/daily', { json: demoSeries(shopUrl) });
    const siteUrl = await startDemoSite(url, admin);

    const buyerToken = buyerTokenSigner(secrets.buyerSecret, Date.now() + DAY_SECONDS * 1000)('demo-buyer');
    console.log(`Flashgate is selling. Nothing is kept after Ctrl-C.

  The sales    ${url}/s/
  The mail     ${shopUrl}/mail
  The texts    ${shopUrl}/texts
  A site       ${siteUrl}   (behind a queue)
  The console  ${url}/admin   (key: ${secrets.adminKey})

Or buy a unit from here:

curl -X POST ${url}/v1/sales/demo/items/eu-42/orders -H 'Idempotency-Key: first-try' -H 'Authorization: Bearer ${buyerToken}' -H 'Content-Type: application/json' -d '{"quantity":1}'
`);
  });
