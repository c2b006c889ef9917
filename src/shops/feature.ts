import type { Alert } from '../contract/admin-views.ts';
import { SHOP } from '../contract/own-checkout.ts';
import { invalid } from '../contract/refusals.ts';
import { alertIf, type Connections, type Feature, type Foundation } from '../feature/feature.ts';
import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import type { PaymentsFeature } from '../payments/feature.ts';
import type { PicturesFeature } from '../pictures/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { Changes } from './changes.ts';
import type { ShopSyncQueries } from './queries.ts';
import { currencyOf, shopIsAway, shopProductRoutes } from './routes.ts';
import { shortageOf } from './shortage.ts';
import { FOLLOWED_AFTER_CLOSING_MS, isSoldInShop, Stock } from './stock.ts';

/** Each item is a line of one order in the shop. */
const MAX_ITEMS = 200;
const [WHILE_SELLING_MS, OTHERWISE_MS] = [2000, 60_000];

interface Needs extends Foundation {
  sales: SalesFeature;
  pictures: PicturesFeature;
  payments: PaymentsFeature;
}

/** Keeps a WooCommerce shop's stock and orders in step with the sales that are paid for there. */
export function start(app: Needs, { main: queries }: Connections<ShopSyncQueries>): Feature {
  const { clock } = app;
  const desk = app.payments.desks.get(SHOP);
  const shop = desk?.provider as WooCommerce | undefined;
  const routes: Feature['routes'] = { admin: (api) => shopProductRoutes(api, shop, app.pictures) };
  if (!desk || !shop) return { routes };
  const parts = { shop, desk, queries, clock, catalog: app.sales.catalog };
  const [stock, changes] = [new Stock(parts), new Changes(parts)];

  async function reserves() {
    const listed = await queries.listVersions(clock.now() - FOLLOWED_AFTER_CLOSING_MS);
    return Object.entries(await queries.readReserves(listed.map(({ id }) => id)));
  }

  let readAt = -Infinity;
  async function readChanges(): Promise<number> {
    const all = await reserves();
    const pauseMs = all.some(([, { isOver }]) => !isOver) ? 0 : all.length > 0 ? OTHERWISE_MS : Infinity;
    if (clock.elapsed() - readAt >= pauseMs && all.length > 0) {
      await changes.read();
      readAt = clock.elapsed();
    }
    return clock.now() + pauseMs - Math.min(OTHERWISE_MS, clock.elapsed() - readAt);
  }

  async function alerts(): Promise<Alert[]> {
    const { fault } = await queries.readShopCursor();
    const ofSales = (await reserves()).flatMap(([id, reserve]) => {
      const detail = reserve.fault ? `The shop's stock cannot be kept in step. ${reserve.fault}` : reserve.shortage;
      return alertIf(Boolean(detail), 'payments', detail ?? '', id);
    });
    return [...ofSales, ...alertIf(Boolean(fault), 'payments', fault ?? '', SHOP)];
  }

  return {
    routes,
    jobs: [
      { name: 'shop stock', on: 'one worker', everyMs: 500, run: () => stock.run() },
      { name: 'shop changes', on: 'one worker', everyMs: WHILE_SELLING_MS, run: readChanges },
    ],
    alertChecks: [alerts],
    /** An edit that asks for no more units makes no call, so a sale can be changed while the shop is down. */
    async checkSale(id, terms, items) {
      if (!isSoldInShop(terms)) return;
      if (items.length > MAX_ITEMS) throw invalid(`items: a sale in WooCommerce has at most ${MAX_ITEMS}.`);
      const checked = (await queries.readReserves([id]))[id]?.checked;
      const isSame = checked && (await app.sales.catalog.getEvenIfDraft(id))?.sale.currency === terms.currency;
      const currency = isSame ? terms.currency : await currencyOf(shop).catch(shopIsAway);
      if (currency !== terms.currency) throw invalid(`currency must be ${currency}, as in the shop.`);
      const shortage = await shortageOf(shop, items, checked ?? {}).catch(shopIsAway);
      if (shortage) throw invalid(shortage);
    },
    forget() {
      stock.forget();
      changes.forget();
    },
  };
}
