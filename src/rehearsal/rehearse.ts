import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AdminClient } from '../client/admin.ts';
import { BuyerClient } from '../client/buyer.ts';
import { withRetries } from '../client/retry.ts';
import { ShopClient } from '../client/shop.ts';
import type { WantedLine } from '../contract/lines.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import { formatTime } from '../contract/time.ts';
import { visit } from './buyer.ts';
import { judgeLine } from './judge-line.ts';
import { Observations, unitsPaid } from './observations.ts';
import { HOLD_SECONDS, headStartMs, MAX_QUANTITY, type Plan, roleOf, sizesOf, TURN_SECONDS } from './plan.ts';
import { type Report, reportOf } from './report.ts';
import { Transport } from './transport.ts';
import { judge } from './verdicts.ts';

const TOKENS_PER_CALL = 1000;
/** Every node hears of a new or changed sale within this time. */
const LEAD_MS = 1500;
/** Should the rehearsal be cut short, its sale closes by itself this long after its planned end. */
const JUDGING_MS = 120_000;

/** Creates a sale that only simulated buyers can enter, drives a crowd through it, and judges the result. */
export async function rehearse(
  target: { url: string; key: string },
  plan: Plan,
  say: (line: string) => void,
): Promise<Report> {
  const { url } = target;
  const admin = new AdminClient(target);
  const sale = `rehearsal-${randomBytes(4).toString('hex')}`;
  const tokens = await tokensFor(admin, plan.buyers + 1);
  const probe = new BuyerClient({ url, sale, token: tokens.pop() });
  const offsetMs = await probe.clockOffsetMs();
  const leadMs = LEAD_MS + headStartMs(plan);
  const opensAt = performance.now() + leadMs;
  const document = saleOf(plan, Math.round(Date.now() + offsetMs + leadMs));
  const save = (fields: Partial<SaleDocument>) => withRetries(() => admin.applySale(sale, { ...document, ...fields }));
  await save({});
  say(`Rehearsing in the sale ${sale}: ${plan.buyers} buyers, ${plan.stock} units, entry by ${plan.entry}.`);

  const observed = new Observations();
  const transport = new Transport(url, observed);
  const context = { url, sale, plan, transport, observed, opensAt, shop: new ShopClient(target) };
  // Each buyer has a signal of its own, because adding a listener to a signal walks all that it has.
  const ends = tokens.map(() => new AbortController());
  const visits = Promise.all(
    ends.map(({ signal }, index) => visit(context, roleOf(plan, index), tokens[index] as string, signal)),
  );
  const everyoneLeft = visits.then(() => true);
  const lastArrivalAt = opensAt - headStartMs(plan) + plan.rushSeconds * 1000;
  const deadline = opensAt + plan.maxSeconds * 1000;
  try {
    while (performance.now() < deadline && !(await Promise.race([everyoneLeft, setTimeout(1000, false)]))) {
      const paid = unitsPaid([...observed.wins.values()]);
      const { requests = 0, refusals = 0 } = observed.seconds.at(-2) ?? {};
      say(
        `${String(observed.seconds.length).padStart(4)} s  ${requests} requests/s, ${refusals} refused; ${observed.wins.size} won, ${paid} of ${plan.stock} paid`,
      );
      if (paid >= plan.stock && performance.now() > lastArrivalAt) break;
    }
    for (const end of ends) end.abort();
    await visits;
    const measured = reportOf(sale, plan, observed);

    say('Checking the promises…');
    async function canBuy(lines: WantedLine[]): Promise<boolean> {
      const items = document.items.map((item) => ({ ...item, limitPerBuyer: plan.stock }));
      await save({ entry: 'direct', challenge: 'never', maxItemsPerOrder: items.length, items });
      await setTimeout(LEAD_MS);
      const order = await probe.buy({ lines, key: randomUUID(), entry: 'direct' }).catch(() => undefined);
      return order?.state === 'held' && (await probe.cancel(order.id)).state === 'cancelled';
    }
    const verdicts = await judge({ admin, sale, stock: plan.stock, observed, canBuy });
    if (plan.entry === 'room') verdicts.push(judgeLine(observed.waits));
    await save({ closesAt: formatTime(Math.round(Date.now() + offsetMs)), items: [] });
    return { ...measured, verdicts, passed: verdicts.every(({ kept }) => kept) };
  } finally {
    transport.close();
  }
}

async function tokensFor(admin: AdminClient, total: number): Promise<string[]> {
  // Each rehearsal has new buyers, because the last one's bots are still under suspicion.
  const first = randomBytes(4).readUInt32BE() * 200;
  const tokens: string[] = [];
  while (tokens.length < total) {
    const json = { from: first + tokens.length, count: Math.min(TOKENS_PER_CALL, total - tokens.length) };
    tokens.push(...(await admin.call<{ tokens: string[] }>('POST', '/v1/admin/simulated-buyers', { json })).tokens);
  }
  return tokens;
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
    room: { admitPerSecond: Math.min(1_000_000, Math.max(100, stock)), turnSeconds: TURN_SECONDS },
    items: sizesOf(plan).map((size) => ({ ...size, name: size.sku, price: '1.00', limitPerBuyer: MAX_QUANTITY })),
  };
}
