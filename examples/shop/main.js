// Runs the example shop beside a Flashgate of your own, with that Flashgate's variables.
import { createServer } from 'node:http';
import { exampleShop } from './shop.js';

const { env } = process;
const port = Number(env.SHOP_PORT ?? 3000);
const shop = exampleShop({
  flashgateUrl: env.FLASHGATE_PUBLIC_URL ?? 'http://127.0.0.1:8080',
  pageUrl: env.SHOP_PAGE_URL,
  shopKey: env.FLASHGATE_SHOP_KEY,
  buyerSecret: env.FLASHGATE_BUYER_SECRET,
  webhookSecret: env.FLASHGATE_WEBHOOK_SECRET,
});
createServer(shop).listen(port, '127.0.0.1', () => console.log(`The example shop is at http://127.0.0.1:${port}`));
