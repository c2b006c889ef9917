import { decimalsOf } from '../../../src/contract/currencies.ts';
import type { ItemDocument, SaleDocument } from '../../../src/contract/sale-document.ts';
import { plainText } from '../../../src/contract/typed-text.ts';
import { readCount, readPrice, readTime, readUrl } from '../typed.ts';
import type { StaffWords } from '../words.ts';
import { type Draft, type DraftItem, type Edited, type Length, SECONDS_IN } from './draft.ts';

/** Gives what is wrong with each field, by the field's name. */
type Faults = Record<string, string>;

const MAX_DAYS = 30;

/** Turns a draft into a sale's document, which is whole only if there are no faults. */
export function readDraft(draft: Draft, seen: Edited, t: StaffWords) {
  const faults: Faults = {};
  // A stored sale keeps the decimals that it was saved with.
  const storedDecimals = draft.currency === seen.currency ? seen.items?.[0]?.price.split('.')[1]?.length : undefined;
  const decimals = storedDecimals ?? decimalsOf(draft.currency) ?? 2;

  function optional<Value>(field: string, text: string, read: (text: string) => Value): Value | undefined {
    try {
      return text.trim() ? read(text.trim()) : undefined;
    } catch (error) {
      faults[field] = (error as Error).message;
      return undefined;
    }
  }
  function needed<Value>(field: string, text: string, read: (text: string) => Value): Value {
    if (!text.trim()) faults[field] = t.faults.required;
    return optional(field, text, read) as Value;
  }
  const price = (text: string) => readPrice(text, decimals, t);
  const positive = (text: string) => readCount(text, t, 1);
  const time = (text: string) => (text.endsWith('Z') ? text : readTime(text, draft.timeZone, t));
  const url = (text: string) => readUrl(text, t);
  function seconds(field: string, { count, unit }: Length, mostDays = MAX_DAYS): number {
    const length = needed(field, count, positive) * SECONDS_IN[unit];
    if (length > mostDays * SECONDS_IN.days) faults[field] = t.faults.tooLong(mostDays);
    return length;
  }

  const skus = new Set(seen.items?.map(({ sku }) => sku));
  function skuOf({ key, isStored, sku, name }: DraftItem): string {
    if (isStored) return sku;
    const typed = sku.trim();
    if (skus.has(typed)) faults[`${key}.sku`] = t.faults.repeated;
    const base = [
      ...(plainText(name)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? 'item'),
    ]
      .slice(0, 24)
      .join('');
    let made = typed || base;
    for (let number = 2; skus.has(made); number++) made = `${base}-${number}`;
    skus.add(made);
    return made;
  }
  const readItem = (item: DraftItem): ItemDocument => ({
    sku: skuOf(item),
    name: needed(`${item.key}.name`, item.name, String),
    description: item.description.trim() || undefined,
    imageUrl: item.imageUrl,
    price: needed(`${item.key}.price`, item.price, price),
    listPrice: optional(`${item.key}.listPrice`, item.listPrice, price),
    stock: needed(`${item.key}.stock`, item.stock, (text) => readCount(text, t)),
    limitPerBuyer: optional(`${item.key}.limitPerBuyer`, item.limitPerBuyer, positive),
  });

  const zones = draft.zones.map(({ countries, fee }, index) => {
    if (countries.length === 0) faults[`zone${index}.countries`] = t.faults.required;
    return { countries, fee: needed(`zone${index}.fee`, fee, price) };
  });
  const questions = draft.questions.map(({ label, required, choices }, index) => {
    const filled = choices.map((choice) => choice.trim()).filter(Boolean);
    if (filled.length === 1) faults[`question${index}.choices`] = t.faults.oneChoice;
    if (draft.questions.findIndex((other) => other.label.trim() === label.trim()) < index)
      faults[`question${index}.label`] = t.faults.askedTwice;
    return {
      label: needed(`question${index}.label`, label, String),
      required: required || undefined,
      choices: listOf(filled),
    };
  });

  const document: SaleDocument = {
    id: optional('id', plainText(draft.id), (text) => {
      if (/^[A-Za-z0-9][\w.-]{0,63}$/.test(text)) return text;
      throw new Error(t.faults.id);
    }),
    name: needed('name', draft.name, String),
    description: draft.description.trim() || undefined,
    imageUrl: draft.pictures[0],
    gallery: listOf(draft.pictures.slice(1)),
    currency: needed('currency', draft.currency, String),
    items: draft.items
      .filter((item) => item.isStored || item.imageUrl || `${item.name}${item.price}${item.stock}`.trim())
      .map(readItem),
    opensAt: seen.timetable ? '' : needed('opensAt', draft.opensAt, time),
    closesAt: seen.timetable ? '' : needed('closesAt', draft.closesAt, time),
    timeZone: draft.timeZone,
    entry: draft.entry,
    beacon: (draft.entry === 'raffle' && draft.beacon) || undefined,
    listed: draft.listed,
    limitPerBuyer: optional('limitPerBuyer', draft.limitPerBuyer, positive),
    maxItemsPerOrder: optional('maxItemsPerOrder', draft.maxItemsPerOrder, positive),
    accounts: draft.accounts,
    signInWith: draft.accounts ? listOf(draft.signInWith) : undefined,
    loginUrl: draft.usesShopLogin ? needed('loginUrl', draft.loginUrl, url) : undefined,
    payWith: draft.pay === 'here' ? listOf(draft.payWith) : undefined,
    checkoutUrl: draft.pay === 'shop' ? needed('checkoutUrl', draft.checkoutUrl, url) : undefined,
    paymentNote: draft.pay === 'note' ? needed('paymentNote', draft.paymentNote, String) : undefined,
    holdSeconds: seconds('hold', draft.hold),
    shipTo: zones.length === 1 ? zones[0]?.countries : undefined,
    shippingFee: zones.length === 1 && Number(zones[0]?.fee) > 0 ? zones[0]?.fee : undefined,
    shippingFees: zones.length > 1 ? zones : undefined,
    asksContact: draft.asksContact,
    questions: listOf(questions),
    challenge: draft.challenge,
    verifiedEmail: draft.verifiedEmail ? draft.verifiedEmail === 'true' : undefined,
    maxUnpaidPerBuyer: optional('maxUnpaidPerBuyer', draft.maxUnpaidPerBuyer, positive),
    checkoutSeconds: seconds('checkout', draft.checkout),
    room: {
      turnSeconds: seconds('turn', draft.turn),
      admitPerSecond: optional('admitPerSecond', draft.admitPerSecond, positive),
      pollsPerSecond: optional('pollsPerSecond', draft.pollsPerSecond, positive),
    },
  };
  if (Date.parse(document.closesAt) <= Date.parse(document.opensAt)) faults.closesAt = t.faults.closesFirst;
  const timetable = seen.timetable && {
    times: draft.times.map((text, index) => needed(`time${index}`, text, String)),
    days: draft.days,
    timeZone: draft.timeZone,
    minutes: seconds('length', draft.length, 7) / 60,
    limitPerDay: optional('limitPerDay', draft.limitPerDay, positive),
  };
  return { document, timetable, faults };
}

const listOf = <Entry>(list: Entry[]) => (list.length > 0 ? list : undefined);
