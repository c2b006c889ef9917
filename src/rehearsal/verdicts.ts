import { setTimeout } from 'node:timers/promises';
import { parseString } from '@fast-csv/parse';
import type { AdminClient } from '../client/admin.ts';
import { refusalCodeOf, withRetries } from '../client/retry.ts';
import type { WantedLine } from '../contract/lines.ts';
import type { AuditView } from '../contract/views.ts';
import { messageOf } from '../platform/errors.ts';
import type { Observations, Win } from './observations.ts';
import { HOLD_SECONDS } from './plan.ts';

/** This leaves time for the last holds to lapse, and for a replica to catch up. */
const SETTLE_MS = (HOLD_SECONDS + 10) * 1000;
const REPEATS_AT_ONCE = 20;
const MAX_REPEATS = 1000;

export interface PromiseCheck {
  promise: string;
  kept: boolean;
  evidence: string;
}

type Row = Record<'id' | 'state' | 'quantity', string>;

export interface Evidence {
  admin: AdminClient;
  sale: string;
  stock: number;
  observed: Observations;
  /** Buys these units as a new buyer, and says whether that worked. */
  canBuy(lines: WantedLine[]): Promise<boolean>;
}

async function onceTrue<Value>(read: () => Promise<Value>, holds: (value: Value) => boolean): Promise<Value> {
  for (const deadline = performance.now() + SETTLE_MS; ; await setTimeout(250)) {
    const value = await withRetries(read, { patienceMs: SETTLE_MS });
    if (holds(value) || performance.now() > deadline) return value;
  }
}

const isSettled = ({ balanced, items }: AuditView) =>
  balanced && items.every(({ held, queued }) => held + queued === 0);

/** A traffic rule may stop a repeat, which shows nothing either way. */
async function repeatAll(wins: Win[]): Promise<{ limited: number; mismatches: string[] }> {
  const mismatches: string[] = [];
  let limited = 0;
  for (let start = 0; start < wins.length; start += REPEATS_AT_ONCE) {
    const repeats = wins.slice(start, start + REPEATS_AT_ONCE).map(async ({ order, repeat }) => {
      const again = await repeat().then(
        ({ id }) => id,
        (error) => (refusalCodeOf(error) === 'rate_limited' ? undefined : messageOf(error)),
      );
      if (again === undefined) limited++;
      else if (again !== order.id) mismatches.push(again);
    });
    await Promise.all(repeats);
  }
  return { limited, mismatches };
}

/** Compares what the crowd was told with what the deployment has stored. */
export async function judge({ admin, sale, stock, observed, canBuy }: Evidence): Promise<PromiseCheck[]> {
  const wins = [...observed.wins.values()];
  const audit = await onceTrue(() => admin.audit(sale), isSettled);
  const total = (count: 'available' | 'held' | 'sold' | 'queued') =>
    audit.items.reduce((sum, item) => sum + item[count], 0);
  const [available, held, sold, queued] = [total('available'), total('held'), total('sold'), total('queued')];
  const readRows = async () => {
    const text = await (await admin.exportOrders(sale)).text();
    const rows: Row[] = await parseString(text, { headers: true }).toArray();
    return new Map(rows.map((row) => [row.id, row]));
  };
  const lostIn = (rows: Map<string, Row>) =>
    wins.filter(({ order, wasPaid }) =>
      wasPaid ? rows.get(order.id)?.state !== 'paid' : (rows.get(order.id)?.state ?? 'rejected') === 'rejected',
    );
  const rows = await onceTrue(readRows, (read) => lostIn(read).length === 0);
  const rowsIn = (state: string) => [...rows.values()].filter((row) => row.state === state);
  const storedPaid = rowsIn('paid').reduce((sum, row) => sum + Number(row.quantity), 0);

  const left = audit.items
    .filter((item) => item.available > 0)
    .map(({ sku, available }) => ({ sku, quantity: available }));
  const isOnSale = available === 0 || (await canBuy(left));
  const repeated = wins.slice(0, MAX_REPEATS);
  const { limited, mismatches } = await repeatAll(repeated);

  const toldPaid = observed.unitsPaid;
  const lost = lostIn(rows).length;
  const unasked = [...rows.keys()].filter((id) => !observed.orderIds.has(id)).length;
  const refused = Object.values(observed.refusals).reduce((sum, count) => sum + count, 0);

  return [
    {
      promise: 'Never oversold',
      kept:
        audit.balanced &&
        available >= 0 &&
        available + held + sold === stock &&
        Math.max(toldPaid, storedPaid) <= stock,
      evidence: `Of ${stock} units, ${toldPaid} were answered paid and ${storedPaid} are stored as paid. ${audit.problems[0] ?? 'The audit balances.'}`,
    },
    {
      promise: 'Never stranded',
      kept: held + queued === 0 && sold === storedPaid && isOnSale,
      evidence: `${sold} sold, ${held + queued} still held or queued, ${available} left${available === 0 ? '' : isOnSale ? ', which a new buyer could buy' : ', which a new buyer could not buy'}.`,
    },
    {
      promise: 'A win is durable',
      kept: wins.length > 0 && lost === 0,
      evidence:
        wins.length > 0
          ? `${wins.length} wins were answered; ${lost} are missing from the export.`
          : 'Nobody won, so nothing was shown.',
    },
    {
      promise: 'A retry is harmless',
      kept: mismatches.length + observed.doubleClicksWithTwoOrders === 0,
      evidence: `${repeated.length} wins were sent again${limited ? `, of which traffic rules stopped ${limited}` : ''}; ${mismatches.length} gave another answer${mismatches[0] ? `, such as "${mismatches[0]}"` : ''}. ${observed.doubleClicksWithTwoOrders} double clicks gave two orders.`,
    },
    {
      promise: 'Losers are free',
      kept: unasked <= observed.uncertainPurchases && rowsIn('rejected').length <= stock,
      evidence: `${refused} refusals, and ${rows.size} rows: ${rowsIn('rejected').length} rejected, ${unasked} that no answer named.`,
    },
  ];
}
