import { hash } from 'node:crypto';
import type { Order, Purchase } from '../sale/order.ts';
import { orderIdOf } from '../sale/order-id.ts';
import { formatTime } from '../sale/time.ts';
import type { DeadLetter } from '../sale/views.ts';
import { Book, lockSale } from './book.ts';
import type { Store, Trx } from './store.ts';

export interface Unrecordable {
  sale: string;
  /** The queue's own text. */
  text: string;
  /** Missing if the text cannot even be read. */
  purchase: Purchase | undefined;
  cause: string;
}

const MAX_LISTED = 200;
const MAX_TEXT_LENGTH = 2000;

/** Lists a purchase that cannot be recorded and, where possible, gives its buyer a rejected order. */
export function buryPurchase(store: Store, failed: Unrecordable, now: number): Promise<Order | null> {
  const { sale, purchase, text, cause } = failed;
  return store.dialect.write(async (trx) => {
    const order = purchase ? await reject(store, trx, sale, purchase, now) : null;
    const id = hash('sha256', `${sale}\n${text}`, 'base64url');
    const letter: DeadLetter = {
      at: formatTime(now),
      sale,
      order: order ? orderIdOf(sale, order) : undefined,
      buyer: purchase?.buyer,
      cause: cause.slice(0, MAX_TEXT_LENGTH),
      text: text.slice(0, MAX_TEXT_LENGTH),
    };
    await trx.deleteFrom('dead_letters').where('id', '=', id).execute();
    await trx
      .insertInto('dead_letters')
      .values({ id, at: now, letter: JSON.stringify(letter) })
      .execute();
    return order;
  });
}

/** The row keeps only what makes it the answer to this purchase, since any other field may be the cause. */
async function reject(store: Store, trx: Trx, saleId: string, purchase: Purchase, now: number): Promise<Order | null> {
  const sale = await lockSale(store, trx, saleId);
  if (!sale) return null;
  const book = new Book(store, trx, sale);
  await book.load([purchase], []);
  const existing = book.find(purchase);
  if (existing) return existing;
  const minimal = { ...purchase, buyer: '', sku: '', unitPrice: 0, createdAt: now };
  const order = book.insert(minimal, 'rejected', null, 'unrecordable');
  await book.save(now);
  return order;
}

/** The latest first. */
export async function listDeadLetters({ db }: Store): Promise<DeadLetter[]> {
  const rows = await db.selectFrom('dead_letters').select('letter').orderBy('at', 'desc').limit(MAX_LISTED).execute();
  return rows.map((row) => JSON.parse(row.letter));
}

export async function dismissDeadLetters({ db }: Store): Promise<void> {
  await db.deleteFrom('dead_letters').execute();
}
