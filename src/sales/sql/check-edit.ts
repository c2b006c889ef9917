import type { Refusal } from '../../contract/refusals.ts';
import { refuse } from '../../contract/refusals.ts';
import { destinationsOf, feeTo, needsCountry } from '../../contract/shipping.ts';
import type { UnitsByItem } from '../claims.ts';
import { type Item, type ItemTerms, itemsOnOffer, type Terms } from '../sale.ts';
import type { ItemRow, SaleRow } from '../tables.ts';
// These refuse the edits that would break a promise to the buyers that a sale already has.

export function checkItems(
  known: Map<string, ItemRow>,
  items: ItemTerms[],
  setAside: UnitsByItem,
): Refusal | undefined {
  for (const { sku, stock } of items) {
    const { item = -1, held = 0, sold = 0 } = known.get(sku) ?? {};
    const inTurns = setAside[item] ?? 0;
    if (stock >= held + sold + inTurns) continue;
    const committed = `${held} held, ${sold} sold${inTurns > 0 ? `, ${inTurns} set aside for turns` : ''}`;
    return refuse('stock_below_committed', `The stock of "${sku}" cannot be ${stock}: ${committed}.`);
  }
  return undefined;
}

export function checkStage(row: SaleRow, next: SaleRow, now: number): Refusal | undefined {
  const before = row.terms;
  const after = next.terms;
  if (Boolean(before.site) !== Boolean(after.site))
    return refuse('name_taken', `"${row.id}" is the id of ${before.site ? "a site's queue" : 'a sale'}.`);
  if (Boolean(before.rehearsal) !== Boolean(after.rehearsal))
    return refuse('invalid_request', 'rehearsal cannot change.');
  if (after.draft && !before.draft && (row.orderCount > 0 || row.entryCount > 0)) {
    return refuse('wrong_state', 'A sale that has orders or entries cannot become a draft. Pause or close it.');
  }
  if (row.entryCount > 0 && Boolean(before.beacon) !== Boolean(after.beacon))
    return refuse('wrong_state', 'beacon cannot change once a raffle has entries.');
  // Whoever checks the draw compares the beacon's round with this time.
  if (row.entryCount > 0 && before.beacon && now >= before.opensAt && after.opensAt !== before.opensAt)
    return refuse('wrong_state', 'opensAt cannot change once the entries of a raffle with a beacon have closed.');
  if (after.archived && !after.draft && now < after.closesAt) {
    return refuse('wrong_state', 'Only a closed sale or a draft can be archived.');
  }
  return undefined;
}

/** Stored prices are bare minor units: under another currency they would mean something else. */
export function checkCurrency(row: SaleRow, next: SaleRow, stored: Item[], items: ItemTerms[]) {
  const before = row.terms;
  const after = next.terms;
  if (before.currency === after.currency && before.decimals === after.decimals) return undefined;
  if (row.orderCount > 0) return refuse('invalid_request', 'currency cannot change once a sale has orders.');
  const priced = new Set(items.map(({ sku }) => sku));
  if (stored.every(({ sku, isRemoved }) => isRemoved || priced.has(sku))) return undefined;
  return refuse('invalid_request', 'currency can change only in a document that prices every item again.');
}

/** A raffle's winners get their orders unasked, so they must never pay more than they saw when they entered. */
export function checkRaffle(row: SaleRow, next: SaleRow, stored: Item[], items: ItemTerms[]): Refusal | undefined {
  const before = row.terms;
  const after = next.terms;
  if ((before.entry !== 'raffle' && after.entry !== 'raffle') || row.entryCount === 0) return undefined;
  if (before.entry !== after.entry)
    return refuse('wrong_state', 'A sale with entries cannot become a raffle, or stop being one.');
  if (before.currency !== after.currency)
    return refuse('wrong_state', 'currency cannot change once a raffle has entries.');
  if (!keepsShippingFees(before, after))
    return refuse(
      'wrong_state',
      'Once a raffle has entries, no shippingFee can rise, and none can be dropped or split by country.',
    );
  const prices = new Map(itemsOnOffer({ items: stored }).map(({ sku, price }) => [sku, price]));
  const dearer = items.find(({ sku, price }) => price > (prices.get(sku) ?? Infinity));
  return dearer && refuse('wrong_state', `The price of "${dearer.sku}" cannot rise once the raffle has entries.`);
}

/** An entry has a country if the fees were by country. It may also have none, if they were all the same. */
function keepsShippingFees(before: Terms, after: Terms): boolean {
  const countries = [
    ...(before.shippingFees?.length ? destinationsOf(before) : []),
    ...(needsCountry(before) ? [] : [null]),
  ];
  return countries.every((country) => {
    const fee = feeTo(after, country) ?? (after.shippingFees?.length ? Infinity : 0);
    return fee <= (feeTo(before, country) ?? 0);
  });
}
