import type { Admission } from '../admission/admission.ts';
import type { AdmissionRequest } from '../admission/request.ts';
import { formatMoney, isSameAmount } from '../contract/money.ts';
import { isRefusal, type Refusal, type RefusalCode, refuse } from '../contract/refusals.ts';
import { hash32 } from '../platform/bloom.ts';
import { invariant } from '../platform/errors.ts';
import type { OrderLine } from '../sales/lines.ts';
import type { Sale } from '../sales/sale.ts';
import type { Placed } from './order.ts';
import { linesOf, type Purchase, totalOf } from './order.ts';
import { orderTagOf } from './order-id.ts';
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
  'price_changed',
]);

type PurchaseAdmission = AdmissionRequest & { sale: Sale };

interface PurchaseDetails {
  key: string;
  /** There is at least one, and they are in the order of the sale's items. */
  lines: OrderLine[];
  /** The total that the buyer has seen. */
  expectedTotal: string | undefined;
}

export type Buy = (request: PurchaseAdmission, details: PurchaseDetails) => Promise<Placed | Refusal>;

export interface BuyParts {
  admission: Admission;
  placer: OrderPlacer;
  soldOut: SoldOutMemory;
  /** Places a purchase in a sale with a room, where the buyer's turn decides. */
  placeInTurn: OrderPlacer['place'];
}

export function createBuy({ admission, placer, soldOut, placeInTurn }: BuyParts): Buy {
  return async (request, details) => {
    const refusal = (await admission.admit(request)) ?? checkTotal(request.sale, details);
    if (refusal && !SPARE_REPEATS.has(refusal.code)) return refusal;

    const { sale } = request;
    const purchase = purchaseOf(request, details);
    if (refusal) {
      const order = await placer.findRepeat(sale, purchase);
      return order ? checkRepeat({ order, isNew: false }, details.lines) : refusal;
    }

    const hasRoom = sale.entry === 'room';
    const placed = await (hasRoom ? placeInTurn(sale, purchase) : placer.place(sale, purchase));
    if (isRefusal(placed)) {
      // The sold-out memory stays out of a room, where units may be set aside for a buyer at any moment.
      if (placed.code === 'sold_out' && !hasRoom) soldOut.suspect(sale);
      return placed;
    }
    soldOut.remember(sale.id, purchase.keyHash);
    return placed.isNew ? placed : checkRepeat(placed, details.lines);
  };
}

function purchaseOf({ sale, identity, now }: PurchaseAdmission, { key, lines }: PurchaseDetails): Purchase {
  const [first] = lines;
  invariant(identity && first, 'a purchase has a buyer and a line');
  const isBasket = lines.length > 1;
  const skus = isBasket
    ? lines
        .map(({ sku }) => sku)
        .sort()
        .join('\n')
    : first.sku;
  return {
    buyerTag: identity.buyerTag,
    orderTag: orderTagOf(sale.id, skus, identity.buyer, key),
    buyer: identity.buyer,
    item: first.item,
    sku: first.sku,
    quantity: first.quantity,
    unitPrice: first.unitPrice,
    moreLines: isBasket ? JSON.stringify(lines.slice(1)) : null,
    keyHash: hash32(key),
    createdAt: now,
  };
}

function checkTotal(sale: Sale, { lines, expectedTotal }: PurchaseDetails): Refusal | undefined {
  if (expectedTotal === undefined) return undefined;
  const total = formatMoney(totalOf(lines), sale.decimals);
  return isSameAmount(total, expectedTotal)
    ? undefined
    : refuse('price_changed', `The total is ${total} ${sale.currency}.`);
}

/** A repeat has the same items, because they are part of the order's id. Only its quantities can differ. */
function checkRepeat(placed: Placed, lines: OrderLine[]): Placed | Refusal {
  const quantities = linesOf(placed.order).map(({ quantity }) => quantity);
  // An order that could not be recorded has kept only its first line.
  if (quantities.every((quantity, index) => quantity === lines[index]?.quantity)) return placed;
  return refuse('idempotency_conflict', `This key has an order with quantity ${quantities.join(', ')}.`);
}
