import { isDeepStrictEqual } from 'node:util';
import { sql } from 'kysely';
import { buyerTagOf } from '../../admission/buyer-tag.ts';
import { buyerIdOfAccount, foldName } from '../../contract/buyer-ids.ts';
import type { BuyerEvent, OrderEvent } from '../../contract/events.ts';
import type { ActionView } from '../../contract/staff.ts';
import type { DeliveryRow } from '../../events/tables.ts';
import type { MessageRow } from '../../messages/queries.ts';
import { parseOrderId } from '../../orders/order-id.ts';
import { contains } from '../../platform/sql/contains.ts';
import type { Db, Store, Tables } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import type { Action } from '../../staff/tables.ts';

// A buyer's id or address is copied into deliveries, mail, dead letters and the action log. No index leads to most of
// these copies, so they are found on a connection for slow reads, and then erased by their keys.

export interface Copies {
  deliveries: DeliveryRow[];
  messages: MessageRow[];
  deadLetters: Tables['dead_letters'][];
  actions: Action[];
}

const ROWS_PER_PAGE = 500;
const ENTRY_OF_A_LIST = /(?<=\/(?:block|allow)-list\/).+$/;

const fieldOf = (name: string, value: string) => `"${name}":${JSON.stringify(value)}`;

export async function findCopiesOfBuyer({ db }: Store, buyer: string): Promise<Copies> {
  const field = fieldOf('buyer', buyer);
  const deliveries = await db
    .selectFrom('deliveries')
    .selectAll()
    .where(contains(sql.ref('body'), field))
    .execute();
  const letters = await db
    .selectFrom('dead_letters')
    .selectAll()
    .where(contains(sql.ref('letter'), field))
    .execute();
  // A list matches an id in any letter case, and an account by its bare name.
  const isListed = (id: string) => foldName(id) === foldName(buyer) || buyerIdOfAccount(id) === buyer;
  return {
    // SQL has ignored letter case, but two ids that differ in it are two buyers.
    deliveries: deliveries.filter(({ body }) => body.includes(field)),
    deadLetters: letters.filter(({ letter }) => letter.includes(field)),
    messages: await db.selectFrom('messages').selectAll().where('buyerTag', '=', buyerTagOf(buyer)).execute(),
    actions: await findActions(db, ({ request, changes }) => {
      const [listed] = ENTRY_OF_A_LIST.exec(request) ?? [];
      return listed ? isListed(decodeURIComponent(listed)) : changes.some((change) => change.includes(field));
    }),
  };
}

/** Gives some of the copies that are left of a sale's buyers. */
export async function findCopiesOfSale({ db }: Store, saleId: string): Promise<Copies> {
  const deliveries = db
    .selectFrom('deliveries')
    .selectAll()
    .where('saleKey', '=', saleKeyOf(saleId))
    .where(({ not }) => not(contains(sql.ref('body'), fieldOf('buyer', ''))));
  const letters = db
    .selectFrom('dead_letters')
    .selectAll()
    .where(contains(sql.ref('letter'), fieldOf('sale', saleId)));
  const messages = db.selectFrom('messages').selectAll().where('sale', '=', saleId);
  const isAbout = (request: string) =>
    request.includes(`/sales/${saleId}/`) || parseOrderId(request.split('/')[4] ?? '')?.sale === saleId;
  return {
    deliveries: await deliveries.limit(ROWS_PER_PAGE).execute(),
    deadLetters: (await letters.execute()).filter(({ letter }) => JSON.parse(letter).sale === saleId),
    messages: await messages.limit(ROWS_PER_PAGE).execute(),
    actions: await findActions(
      db,
      (logged) => isAbout(logged.request) && !isDeepStrictEqual(logged, withoutBuyer(logged)),
    ),
  };
}

type Logged = Pick<ActionView, 'request' | 'changes'>;

/** Only a change of a list, and a claim that was logged before format 10, name a buyer. */
async function findActions(db: Db, isWanted: (logged: Logged) => boolean): Promise<Action[]> {
  const candidates = db
    .selectFrom('actions')
    .selectAll()
    .where(({ or, ref }) => or([contains(ref('action'), '-list/'), contains(ref('action'), '/claim')]))
    .orderBy('id')
    .limit(10 * ROWS_PER_PAGE);
  const found: Action[] = [];
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: Action[] = await candidates.where('id', '>', after).execute();
    found.push(...page.filter(({ action }) => isWanted(JSON.parse(action))));
    after = page.at(-1)?.id;
  }
  return found;
}

function withoutBuyer(logged: Logged): Logged {
  const changes = logged.changes.filter((change) => !change.includes('"buyer":'));
  return { ...logged, request: logged.request.replace(ENTRY_OF_A_LIST, '{buyer}'), changes };
}

/** An order's event keeps all but its buyer, because the shop may not have had it yet. */
export function eraseCopies({ dialect }: Store, { deliveries, messages, deadLetters, actions }: Copies): Promise<void> {
  return dialect.write(async (trx) => {
    for (const { id, body } of deliveries) {
      const event: OrderEvent | BuyerEvent = JSON.parse(body);
      const erased = JSON.stringify({ ...event, data: { ...event.data, buyer: '' } });
      if ('id' in event.data) await trx.updateTable('deliveries').set({ body: erased }).where('id', '=', id).execute();
      else await trx.deleteFrom('deliveries').where('id', '=', id).execute();
    }
    for (const { id } of messages) await trx.deleteFrom('messages').where('id', '=', id).execute();
    for (const { id } of deadLetters) await trx.deleteFrom('dead_letters').where('id', '=', id).execute();
    for (const { at, id, action } of actions) {
      const erased = JSON.stringify(withoutBuyer(JSON.parse(action)));
      await trx
        .updateTable('actions')
        .set({ action: erased })
        .where((is) => is.and({ at, id }))
        .execute();
    }
  });
}
