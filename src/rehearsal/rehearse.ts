import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AdminClient } from '../client/admin.ts';
import { BuyerClient } from '../client/buyer.ts';
import { request } from '../client/http.ts';
import { withRetries } from '../client/retry.ts';
import { ShopClient } from '../client/shop.ts';
import type { WantedLine } from '../contract/lines.ts';
import type { SaleReport } from '../contract/report.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import { formatTime } from '../contract/time.ts';
import { driveCrowd } from './crowd.ts';
import { judgeLine } from './judge-line.ts';
import { Observations } from './observations.ts';
import type { Plan } from './plan.ts';
import { botPauseMs, HOLD_SECONDS, headStartMs, MAX_QUANTITY, sizesOf } from './plan.ts';
import { type Report, reportOf } from './report.ts';
import { Timers } from './timers.ts';
import { SimulatedTokens } from './tokens.ts';
import { Transport } from './transport.ts';
import { judge } from './verdicts.ts';

/** Every node hears of a new or changed sale within this time. */
export const LEAD_MS = 1500;
/** Should the rehearsal be cut short, its sale closes by itself this long after its planned end. */
export const JUDGING_MS = 120_000;

export interface Target {
  url: string;
  key: string;
  /** The proxy at `url` believes this machine's X-Forwarded-For, so its limits can apply to each buyer. */
  trustsAddresses?: boolean;
}

export interface Watcher {
  say(line: string): void;
  /** These are called when the first buyer is about to come, and when the last has left. */
  onStart?(): void;
  onEnd?(): void;
}

/** Creates a sale that only simulated buyers can enter, drives a crowd through it, and judges the result. */
export async function rehearse(target: Target, plan: Plan, watcher: Watcher): Promise<Report> {
  const { url } = target;
  const { say } = watcher;
  const admin = new AdminClient(target);
  const sale = `rehearsal-${randomBytes(4).toString('hex')}`;
  const tokens = new SimulatedTokens(admin);
  // Signing in is the shop's work, so it is done before the clock starts.
  for (let buyer = 0; buyer < plan.buyers; buyer++) await tokens.of(buyer);
  const offsetMs = await new BuyerClient({ url, sale }).clockOffsetMs();
  const leadMs = LEAD_MS + botPauseMs(plan) + headStartMs(plan);
  const opensAt = performance.now() + leadMs;
  const document = saleOf(plan, Math.round(Date.now() + offsetMs + leadMs));
  const save = (fields: Partial<SaleDocument>) => withRetries(() => admin.applySale(sale, { ...document, ...fields }));
  await save({});
  say(`Rehearsing in the sale ${sale}: ${plan.buyers} buyers, ${plan.stock} units, entry by ${plan.entry}.`);

  const pageFiles = await pageFilesOf(url, sale);
  const observed = new Observations(opensAt);
  const transport = new Transport(url, target.trustsAddresses ?? false, tokens, observed);
  const context = {
    url,
    sale,
    plan,
    pageFiles,
    transport,
    observed,
    timers: new Timers(),
    shop: new ShopClient(target),
  };
  try {
    watcher.onStart?.();
    await driveCrowd(context, tokens, opensAt, say);
    watcher.onEnd?.();
    const measured = reportOf(context);
    say('Checking the promises…');
    async function canBuy(lines: WantedLine[]): Promise<boolean> {
      const items = document.items.map((item) => ({ ...item, limitPerBuyer: plan.stock }));
      await save({ entry: 'direct', challenge: 'never', maxItemsPerOrder: items.length, items });
      await setTimeout(LEAD_MS);
      const probe = new BuyerClient({ url, sale, token: await new SimulatedTokens(admin).of(0) });
      const order = await probe.buy({ lines, key: randomUUID(), entry: 'direct' }).catch(() => undefined);
      return order?.state === 'held' && (await probe.cancel(order.id)).state === 'cancelled';
    }
    const { funnel } = await withRetries(() => admin.call<SaleReport>('GET', `/v1/admin/sales/${sale}/report`));
    const verdicts = await judge({ admin, sale, stock: plan.stock, observed, canBuy });
    if (plan.entry === 'room') verdicts.push(judgeLine(observed, funnel.entered ?? 0));
    await save({ closesAt: formatTime(Math.round(Date.now() + offsetMs)), items: [] });
    return { ...measured, verdicts, passed: verdicts.every(({ kept }) => kept) };
  } finally {
    transport.connections.close();
  }
}

/** Another node may not know the new sale yet, so a page that is missing is asked for again. */
async function pageFilesOf(url: string, sale: string): Promise<string[]> {
  const page = `/s/${sale}`;
  const read = () => withRetries(() => request({ url }, 'GET', page, {}, (response) => response.text()));
  const html = await read().catch(() => setTimeout(LEAD_MS).then(read));
  return [page, ...[...html.matchAll(/(?:src|href)="[^"]*?(assets\/[^"]+)"/g)].map(([, file]) => `/s/${file}`)];
}

function saleOf(plan: Plan, opensAt: number): SaleDocument {
  const { entry, stock, maxSeconds } = plan;
  return {
    name: 'Rehearsal',
    rehearsal: true,
    opensAt: formatTime(opensAt),
    closesAt: formatTime(opensAt + maxSeconds * 1000 + JUDGING_MS),
    currency: 'USD',
    holdSeconds: HOLD_SECONDS,
    entry,
    room: { admitPerSecond: Math.min(1_000_000, Math.max(100, stock)) },
    items: sizesOf(plan).map((size) => ({ ...size, name: size.sku, price: '1.00', limitPerBuyer: MAX_QUANTITY })),
  };
}
