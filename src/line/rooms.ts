import type { AdmittedBuyer } from '../admission/request.ts';
import type { Identity } from '../buyers/identity.ts';
import { mailboxOf } from '../buyers/mailbox.ts';
import { isWithinLimits, unitsAllowed } from '../contract/buyer-limits.ts';
import { invalid, isRefusal, orThrow, type Refusal, Refused, refuse } from '../contract/refusals.ts';
import type { PlaceView } from '../contract/views.ts';
import { mayOrderAgain } from '../orders/limits.ts';
import { type Order, orderFrom, type Placed, type Purchase, takenLinesOf } from '../orders/order.ts';
import { PURCHASE_BATCHES } from '../orders/placer.ts';
import { Batcher } from '../platform/batcher.ts';
import type { OrderLine, Units } from '../sales/lines.ts';
import { readDestination } from '../sales/read-shipping.ts';
import { type CachedSale, itemsOnOffer, needsVerifiedEmail, type Sale, stateOf } from '../sales/sale.ts';
import { answerOf, type Sighting } from './answers.ts';
import type { CallerParts } from './caller.ts';
import { type Entry, formatChoice, hasPlace } from './entry.ts';
import { networkOf } from './groups.ts';
import { drawStepDue, type LineHead } from './head.ts';
import { type Standing, turnEndOf, viewPlace } from './place-view.ts';
import type { AtTheDoor } from './sql/door.ts';
import { IN_PLAIN_VIEW, NOT_IN_ROOM, type Visit } from './sql/visits.ts';

const BATCHES = { maxBatchSize: 500, maxWaiting: 20_000 };
const GATHER_MS = 15;

function standingsIn({
  head,
  results,
}: {
  head: LineHead;
  results: (Entry | Refusal | null)[];
}): (Standing | Refusal)[] {
  return results.map((entry) => (entry === null ? NOT_IN_ROOM : isRefusal(entry) ? entry : { entry, head }));
}

/** Does what buyers ask of a room. Every answer comes from the ledger, so a place is promised only after its commit. */
export class Rooms {
  readonly #parts: CallerParts;
  readonly #visits: Batcher<string, Visit, Standing | Refusal>;
  readonly #looks: Batcher<string, string, Standing | Refusal>;
  readonly #purchases: Batcher<string, Purchase, Placed | Refusal>;
  readonly #atTheDoor: Batcher<string, AtTheDoor, Refusal | null>;

  constructor(parts: CallerParts) {
    const { queries, clock } = parts;
    this.#parts = parts;
    const batches = { ...BATCHES, gather: () => clock.sleep(GATHER_MS) };
    this.#visits = new Batcher(batches, async (saleId, visits) =>
      standingsIn(await queries.visitLine(saleId, visits, clock.now())),
    );
    this.#looks = new Batcher(batches, async (saleId, buyers) => {
      const found = await queries.entriesOfBuyers(saleId, buyers);
      return found ? standingsIn(found) : buyers.map(() => NOT_IN_ROOM);
    });
    this.#purchases = new Batcher(PURCHASE_BATCHES, (saleId, purchases) => this.#buy(saleId, purchases));
    this.#atTheDoor = new Batcher(batches, (saleId, visitors) => queries.passDoor(saleId, visitors, clock.now()));
  }

  /** Joins, or changes the choice. Without `lines`, an entry keeps the choice that it has. It throws a refusal. */
  async join(
    cached: CachedSale,
    admitted: AdmittedBuyer,
    lines: OrderLine[] | undefined,
    givenCountry?: string,
  ): Promise<PlaceView> {
    const { sale } = cached;
    const { buyerTag } = admitted;
    if (lines && !mayBuy(cached, lines, [])) orThrow(refuse('limit_reached'));
    const choice = formatChoice(lines ?? usualChoiceOf(sale));
    // In a room the fee is settled by the purchase, so the country may still be open.
    const country = givenCountry || sale.entry === 'raffle' ? orThrow(readDestination(sale, givenCountry)) : null;
    const visit = visitOf(sale, admitted, choice, country);
    const standing = orThrow(await this.#visits.add(sale.id, visit));
    if (hasPlace(standing.entry) && (!lines || standing.entry.choice === choice)) return this.#view(sale, standing);

    if (sale.site || mayBuy(cached, lines, await this.#parts.placer.ordersOf(sale, buyerTag))) {
      return this.#view(sale, orThrow(await this.#visits.add(sale.id, { ...visit, kind: 'choose' })));
    }
    return lines ? orThrow<never>(refuse('limit_reached')) : this.#view(sale, standing);
  }

  async leave(sale: Sale, { buyer }: Identity): Promise<PlaceView> {
    return this.#view(sale, orThrow(await this.#visits.add(sale.id, { kind: 'leave', buyer })));
  }

  async hasPlace(sale: Sale, { buyer }: Identity): Promise<boolean> {
    const standing = await this.#looks.add(sale.id, buyer);
    return !isRefusal(standing) && hasPlace(standing.entry);
  }

  /** Looking also answers the roll call. A buyer whom a list bars is refused, and the refusal has their place. */
  async look(sale: Sale, identity: Identity, isHidden = false): Promise<PlaceView> {
    const standing = orThrow(await this.#look(sale, identity));
    const barred = hasPlace(standing.entry) && (await this.#parts.lists.check(sale, identity));
    const view = await this.#view(
      sale,
      await this.#answer(sale, identity, standing, { isHidden, isBlocked: Boolean(barred) }),
    );
    if (barred) throw new Refused({ ...barred, place: { ...view, state: 'blocked' } });
    return view;
  }

  /** Gives the end of the buyer's turn, or refuses if it is not their turn now. */
  async turnOf(sale: Sale, identity: Identity): Promise<number | Refusal> {
    const found = await this.#look(sale, identity);
    if (isRefusal(found)) return refuse('not_your_turn');
    const standing = await this.#answer(sale, identity, found, IN_PLAIN_VIEW);
    const now = this.#parts.clock.now();
    const endsAt = turnEndOf(sale, standing, now) ?? 0;
    return endsAt > now ? endsAt : refuse('not_your_turn');
  }

  /** Gives null if a site's visitor may go in now. */
  passDoor(sale: Sale, { buyer }: Identity, mayWalkIn: boolean): Promise<Refusal | null> {
    return this.#atTheDoor.add(sale.id, { buyer, mayWalkIn });
  }

  /** A purchase in a room goes straight to the ledger in both profiles, because only buyers who were called get this far. */
  place(sale: Sale, purchase: Purchase): Promise<Placed | Refusal> {
    return this.#purchases.add(sale.id, purchase);
  }

  async #buy(saleId: string, purchases: Purchase[]): Promise<(Placed | Refusal)[]> {
    const { queries, placer, clock } = this.#parts;
    const results = (await queries.buyInTurn(saleId, purchases, clock.now())).map((recorded, index) => {
      if (isRefusal(recorded)) return recorded;
      if ('existing' in recorded) return { order: recorded.existing, isNew: false };
      return { order: orderFrom(purchases[index] as Purchase, recorded.created), isNew: true };
    });
    const orders = results.flatMap((result) => (isRefusal(result) ? [] : [result.order]));
    if (orders.length > 0) await placer.follow(saleId, orders);
    return results;
  }

  async #look(sale: Sale, { buyer }: Identity): Promise<Standing | Refusal> {
    const standing = await this.#looks.add(sale.id, buyer);
    const isDrawDue = !isRefusal(standing) && drawStepDue(standing.head, sale, this.#parts.clock.now());
    if (!isDrawDue || this.#parts.clock.now() >= sale.closesAt) return standing;
    await this.#parts.openLine(sale.id);
    return this.#looks.add(sale.id, buyer);
  }

  /** An answer is stored before its buyer is told anything, so a turn is never shown that could still lapse unseen. */
  async #answer(sale: Sale, { buyer }: Identity, standing: Standing, sighting: Sighting): Promise<Standing> {
    const { entry, head } = standing;
    const now = this.#parts.clock.now();
    const isNews =
      entry.buyer === null ||
      Object.keys(answerOf(entry, sighting, { head, terms: sale, lineTime: 0 }, now)).length > 0;
    if (!isNews || stateOf(sale, now) === 'closed') return standing;
    const answered = await this.#visits.add(sale.id, { kind: 'answer', buyer, sighting });
    return isRefusal(answered) ? standing : answered;
  }

  async #view(sale: Sale, standing: Standing): Promise<PlaceView> {
    const { entry, head } = standing;
    const place =
      head.draw && (entry.latePlace ?? (await this.#parts.copies.drawn(sale.id, head.drawKey)).placeOf(entry.entry));
    return viewPlace(sale, standing, place, this.#parts.clock.now());
  }
}

function usualChoiceOf(sale: Sale): Units[] {
  const items = itemsOnOffer(sale);
  if (items.length !== 1 && !sale.site) throw invalid('lines is required in a sale of several items.');
  return items.map(({ item }) => ({ item, quantity: 1 }));
}

function visitOf(
  sale: Sale,
  { buyer, contact, address, email }: AdmittedBuyer,
  choice: string,
  country: string | null,
) {
  const isOnePerMailbox = sale.entry === 'raffle' || needsVerifiedEmail(sale);
  const mailbox = isOnePerMailbox && email ? mailboxOf(email) : undefined;
  return { kind: 'enter' as const, buyer, choice, country, contact, network: networkOf(address), mailbox };
}

/** Says whether a buyer with these orders may buy these lines or, without lines, anything at all. */
function mayBuy({ sale, itemsBySku }: CachedSale, lines: OrderLine[] | undefined, orders: Order[]): boolean {
  const limits = { ofItem: (sku: string) => itemsBySku.get(sku)?.limitPerBuyer ?? 0, ofSale: sale.limitPerBuyer };
  const taken = orders.flatMap(takenLinesOf);
  if (!mayOrderAgain(sale, orders)) return false;
  return lines
    ? isWithinLimits(limits, lines, taken)
    : sale.items.some(({ sku }) => unitsAllowed(limits, sku, taken) > 0);
}
