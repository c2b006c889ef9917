import type { ProviderName } from '../../../src/contract/own-checkout.ts';
import type { ItemDocument, SaleDocument } from '../../../src/contract/sale-document.ts';
import type { StoredSeries } from '../../../src/contract/series.ts';
import { WEEKDAYS } from '../../../src/contract/weekdays.ts';
import { OWN_ZONE } from '../own-zone.ts';
import { randomTag } from '../typed.ts';

// A draft is a sale as its form holds it. Its texts are as they were typed, so they may not be valid yet.

/** Any further items are edited by importing a file. */
export const MAX_ITEMS_SHOWN = 200;
export const SECONDS_IN = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };

export interface Length {
  count: string;
  unit: keyof typeof SECONDS_IN;
}

export type Draft = ReturnType<typeof draftOf>;
export type DraftItem = ReturnType<typeof draftItemOf>;

const textOf = (value: string | number | undefined) => String(value ?? '');

function lengthOf(seconds: number): Length {
  const units = Object.keys(SECONDS_IN) as Length['unit'][];
  const unit = units.find((each) => seconds % SECONDS_IN[each] === 0) ?? 'seconds';
  return { count: String(seconds / SECONDS_IN[unit]), unit };
}

export const usualHoldOf = (entry: SaleDocument['entry']) => lengthOf(entry === 'raffle' ? 86_400 : 900);

export function draftItemOf(item: Partial<ItemDocument>, isStored = false) {
  return {
    key: isStored ? textOf(item.sku) : randomTag(),
    isStored,
    sku: textOf(item.sku),
    name: textOf(item.name),
    description: textOf(item.description),
    imageUrl: item.imageUrl,
    price: textOf(item.price),
    listPrice: textOf(item.listPrice),
    stock: textOf(item.stock),
    limitPerBuyer: textOf(item.limitPerBuyer),
  };
}

/** A series is edited as its template, with a `timetable` in place of an opening and a close. */
export type Edited = Partial<SaleDocument> & { timetable?: Partial<Omit<StoredSeries, 'sale'>> };

export function draftOf(sale: Edited) {
  const { times = ['10:00', '20:00'], days = WEEKDAYS, minutes = 60, limitPerDay } = sale.timetable ?? {};
  const { room, shipTo, shippingFee, shippingFees } = sale;
  const zones = shippingFees?.length
    ? shippingFees
    : shipTo?.length
      ? [{ countries: shipTo, fee: shippingFee ?? '0' }]
      : [];
  return {
    /** This makes a new sale's id unique, and the same however often it is sent. */
    tag: sale.id ? '' : randomTag(),
    id: '',
    name: textOf(sale.name),
    description: textOf(sale.description),
    pictures: [sale.imageUrl ?? [], sale.gallery ?? []].flat(),
    currency: textOf(sale.currency),
    items: (sale.items ?? []).slice(0, MAX_ITEMS_SHOWN).map((item) => draftItemOf(item, true)),
    /** A time that was typed is meant in the chosen zone. One that was not stays an instant, and ends in Z. */
    opensAt: textOf(sale.opensAt),
    closesAt: textOf(sale.closesAt),
    timeZone: sale.timeZone ?? OWN_ZONE,
    times,
    days,
    length: lengthOf(minutes * 60),
    limitPerDay: textOf(limitPerDay),
    entry: sale.entry ?? 'pass',
    beacon: sale.beacon ?? false,
    listed: sale.listed ?? false,
    limitPerBuyer: textOf(sale.limitPerBuyer),
    maxItemsPerOrder: textOf(sale.maxItemsPerOrder ?? 1),
    accounts: sale.accounts ?? false,
    signInWith: sale.signInWith ?? [],
    usesShopLogin: Boolean(sale.loginUrl),
    loginUrl: textOf(sale.loginUrl),
    pay: (sale.checkoutUrl ? 'shop' : sale.paymentNote && !sale.payWith?.length ? 'note' : 'here') as
      | 'here'
      | 'note'
      | 'shop',
    payWith: sale.payWith ?? ([] as ProviderName[]),
    checkoutUrl: textOf(sale.checkoutUrl),
    paymentNote: textOf(sale.paymentNote),
    hold: sale.holdSeconds ? lengthOf(sale.holdSeconds) : usualHoldOf(sale.entry),
    zones,
    asksContact: sale.asksContact ?? false,
    questions: (sale.questions ?? []).map(({ label, required = false, choices = [] }) => ({
      label,
      required,
      choices,
    })),
    challenge: sale.challenge ?? 'suspicious',
    verifiedEmail: String(sale.verifiedEmail ?? ''),
    maxUnpaidPerBuyer: textOf(sale.maxUnpaidPerBuyer ?? 3),
    checkout: lengthOf(sale.checkoutSeconds ?? 600),
    turn: lengthOf(room?.turnSeconds ?? 90),
    admitPerSecond: textOf(room?.admitPerSecond ?? 100),
    pollsPerSecond: textOf(room?.pollsPerSecond ?? 5000),
  };
}
