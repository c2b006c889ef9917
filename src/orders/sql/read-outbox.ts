import { type Db, isEmpty, type Store } from '../../platform/sql/store.ts';
import type { Terms } from '../../sales/sale.ts';
import type { Consumer, Notice, OutboxKey } from '../../sales/sql/outbox.ts';
import type { Order, Progress } from '../order.ts';
import { itemsOf, type SaleOfOrder } from '../order.ts';
import { selectOrdersBySeq } from './read-orders.ts';

/** The rest of an order never changes, so it is read from the order's own row. */
export type OrderChange = [seq: number, isEvent: boolean, progress: Progress];

/** Holds one transaction's changes, with each order as it was just then. */
export interface OutboxEntry extends OutboxKey {
  at: number;
  sale: SaleOfOrder;
  changes: { seq: number; isEvent: boolean; order: Order }[];
  notices: Notice[];
}

const MAX_ROWS_PER_READ = 32;
const UNSET = { paidAt: null, checkoutReference: null, paymentReference: null, reason: null, refunds: null };

/**
 * Reads unfinished entries until they hold about `maxChanges`. There is no cursor, because one would skip late commits.
 */
export async function readOutbox(
  { db, dialect }: Store,
  consumer: Consumer,
  maxChanges: number,
  ofSale?: number,
): Promise<OutboxEntry[]> {
  if (await isEmpty(db.selectFrom('outbox').select('revision').where('consumer', '=', consumer))) return [];
  return dialect.snapshot(async (trx) => {
    const query = trx
      .selectFrom('outbox')
      .selectAll()
      .where('consumer', '=', consumer)
      .orderBy('saleKey')
      .orderBy('revision')
      .limit(MAX_ROWS_PER_READ);
    const rows = await (ofSale === undefined ? query : query.where('saleKey', '=', ofSale)).execute();
    const entries: OutboxEntry[] = [];
    let room = maxChanges;
    for (const { saleKey, revision, at, changes: text, notices: noticesText } of rows) {
      if (room <= 0) break;
      const changes: OrderChange[] = JSON.parse(text);
      const notices: Notice[] = JSON.parse(noticesText ?? '[]');
      room -= changes.length + notices.length;
      entries.push({ saleKey, revision, at, notices, ...(await describe(trx, saleKey, changes)) });
    }
    return entries;
  });
}

async function describe(db: Db, saleKey: number, changes: OrderChange[]) {
  const query = db.selectFrom('sales').select(['id', 'terms']).where('saleKey', '=', saleKey);
  const { id, terms } = await query.executeTakeFirstOrThrow();
  const { currency, decimals }: Terms = JSON.parse(terms);
  const bySeq = await selectOrdersBySeq(
    db,
    saleKey,
    changes.map(([seq]) => seq),
  );
  return {
    sale: { id, currency, decimals, items: await selectItemNames(db, saleKey, itemsOf([...bySeq.values()])) },
    changes: changes.flatMap(([seq, isEvent, progress]) => {
      const row = bySeq.get(seq);
      return row ? [{ seq, isEvent, order: { ...row, ...UNSET, ...progress } }] : [];
    }),
  };
}

async function selectItemNames(db: Db, saleKey: number, items: number[]): Promise<SaleOfOrder['items']> {
  if (items.length === 0) return {};
  const query = db.selectFrom('item_details').select(['item', 'details']).where('saleKey', '=', saleKey);
  const rows = await query.where('item', 'in', [...new Set(items)]).execute();
  return Object.fromEntries(rows.map(({ item, details }) => [item, { name: JSON.parse(details).name }]));
}
