import type { Admission } from '../admission/admission.ts';
import type { AdmissionRequest } from '../admission/request.ts';
import { hasLine } from '../contract/entry-kinds.ts';
import { formatMoney, isSameAmount } from '../contract/money.ts';
import { isRefusal, type Refusal, type RefusalCode, refuse } from '../contract/refusals.ts';
import { feeTo } from '../contract/shipping.ts';
import { invariant } from '../platform/errors.ts';
import type { OrderLine } from '../sales/lines.ts';
import { readDestination } from '../sales/read-shipping.ts';
import type { Sale } from '../sales/sale.ts';
import type { Placed, Purchase } from './order.ts';
import { isErased, linesOf, purchaseOf, totalOf } from './order.ts';
import type { OrderPlacer } from './placer.ts';
import type { SoldOutMemory } from './sold-out-memory.ts';

/** These stop a new purchase, but never the repeat of one that has an order. */
const SPARE_REPEATS = new Set<RefusalCode>([
  'not_open',
  'paused',
  'closed',
  'pass_required',
  'not_eligible',
  'challenge_required',
  'code_required',
  'verification_required',
  'price_changed',
  'invalid_request',
]);

type PurchaseAdmission = AdmissionRequest & { sale: Sale };

interface PurchaseDetails {
  key: string;
  /** There is at least one, and they are in the order of the sale's items. */
  lines: OrderLine[];
  /** The total that the buyer has seen. */
  expectedTotal: string | undefined;
  country: string | undefined;
}

export type Buy = (request: PurchaseAdmission, details: PurchaseDetails) => Promise<Placed | Refusal>;

export interface BuyParts {
  admission: Admission;
  placer: OrderPlacer;
  soldOut: SoldOutMemory;
  /** Places a purchase in a sale with a room, where the buyer's turn decides. */
  placeInTurn: OrderPlacer['place'];
  claimDay(sale: Sale, purchase: Purchase): Promise<{ release(): Promise<void> } | Refusal>;
}

export function createBuy({ admission, placer, soldOut, placeInTurn, claimDay }: BuyParts): Buy {
  return async (request, details) => {
    const destination = readDestination(request.sale, details.country);
    const country = isRefusal(destination) ? null : destination;
    const refusal =
      (await admission.admit(request)) ??
      (isRefusal(destination) ? destination : checkTotal(request.sale, details, country));
    if (refusal && !SPARE_REPEATS.has(refusal.code)) return refusal;

    const { sale, identity, now } = request;
    invariant(identity, 'a purchase has a buyer');
    const purchase = purchaseOf(
      sale,
      identity,
      { key: details.key, lines: details.lines, country, contact: admission.contactOf(request) },
      now,
    );
    const claim = refusal ?? (sale.series?.limitPerDay ? await claimDay(sale, purchase) : undefined);
    if (isRefusal(claim)) {
      const order = await placer.findRepeat(sale, purchase);
      return order ? checkRepeat({ order, isNew: false }, details.lines) : claim;
    }

    const hasRoom = hasLine(sale);
    const placed = await (hasRoom ? placeInTurn(sale, purchase) : placer.place(sale, purchase));
    if (claim && (isRefusal(placed) || !placed.isNew)) await claim.release();
    if (isRefusal(placed)) {
      // The sold-out memory stays out of a room, where units may be set aside for a buyer at any moment.
      if (placed.code === 'sold_out' && !hasRoom) soldOut.suspect(sale);
      return placed;
    }
    soldOut.remember(sale.id, purchase.keyHash);
    return placed.isNew ? placed : checkRepeat(placed, details.lines);
  };
}

function checkTotal(
  sale: Sale,
  { lines, expectedTotal }: PurchaseDetails,
  country: string | null,
): Refusal | undefined {
  if (expectedTotal === undefined) return undefined;
  const total = formatMoney(totalOf(lines, feeTo(sale, country)), sale.decimals);
  return isSameAmount(total, expectedTotal)
    ? undefined
    : refuse('price_changed', `The total is ${total} ${sale.currency}.`);
}

/** A repeat has the same items, because they are part of the order's id. Only its quantities can differ. */
function checkRepeat(placed: Placed, lines: OrderLine[]): Placed | Refusal {
  if (isErased(placed.order)) return refuse('idempotency_conflict', 'This key has been used. Send another.');
  const quantities = linesOf(placed.order).map(({ quantity }) => quantity);
  // An order that could not be recorded has kept only its first line.
  if (quantities.every((quantity, index) => quantity === lines[index]?.quantity)) return placed;
  return refuse('idempotency_conflict', `This key has an order with quantity ${quantities.join(', ')}.`);
}
