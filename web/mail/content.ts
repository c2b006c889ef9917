import type { MailFacts, WrittenMail } from '../../src/contract/mail.ts';
import { textKindOf } from '../../src/contract/messages.ts';
import type { mail } from '../languages/en.ts';
import { describeRefund } from '../shared/describe-refund.ts';
import { formatMoment, formatPrice } from '../shared/formats.ts';
import { bestLanguage, languageOfText, wordsIn } from '../shared/languages.ts';

const PARTS = import.meta.glob<typeof mail>('../languages/*.ts', { eager: true, import: 'mail' });

export type Content = ReturnType<typeof contentOf>;

/** Works out what a message says, once for both its text and its HTML. */
export function contentOf(facts: MailFacts) {
  const { type, sale, about, saleUrl, stopUrl } = facts;
  const language = bestLanguage([facts.language]) ?? languageOfText(sale.name);
  const words = wordsIn(PARTS, language);
  const order = 'id' in about ? about : undefined;
  const mustPay = type === 'order.held' || type === 'order.expiring';
  const parcel = type === 'order.shipped' ? order?.shipment : undefined;
  const link = parcel?.trackingUrl
    ? { label: words.track, url: parcel.trackingUrl }
    : { label: mustPay ? words.pay : words.open, url: saleUrl };
  const nameOf = (sku: string) => sale.items.find((item) => item.sku === sku)?.name ?? sku;
  const priceOf = (amount: string) => formatPrice(amount, sale.currency, words.locale);
  const rows = order
    ? [
        ...order.lines.map(({ name, quantity, total }) => [`${name} × ${quantity}`, priceOf(total)]),
        ...(order.shippingFee ? [[words.shipping, priceOf(order.shippingFee)]] : []),
        [words.total, priceOf(order.total)],
        ...(order.refunds ?? [])
          .filter(({ state }) => state === 'made')
          .map((refund) => [
            `${words.refunded} (${describeRefund(order, refund, words.refundReasons)})`,
            formatPrice(refund.amount, refund.currency, words.locale),
          ]),
        [words.order, order.number ?? order.id],
        ...(parcel?.carrier ? [[words.carrier, parcel.carrier]] : []),
        ...(parcel?.trackingNumber ? [[words.trackingNumber, parcel.trackingNumber]] : []),
      ]
    : (('lines' in about && about.lines) || []).map(({ sku, quantity }) => [nameOf(sku), `× ${quantity}`]);
  return {
    language,
    ...sentencesOf(facts, words),
    code: 'code' in about ? about.code : undefined,
    rows,
    note: mustPay && !sale.checkoutUrl ? sale.paymentNote : undefined,
    // The link signs nobody in, so a message that is forwarded gives nothing away.
    button: type === 'sign_in' ? undefined : link,
    stop: stopUrl ? { label: words.stopReminders, url: stopUrl } : undefined,
  };
}

/** Gives an urgent message in a few words. A provider that takes only approved templates gets no link. */
export function shortFormOf({ type, sale, look, about, saleUrl, language }: MailFacts): WrittenMail['short'] {
  const kind = textKindOf(type);
  if (!kind) return undefined;
  const words = wordsIn(PARTS, bestLanguage([language]) ?? languageOfText(sale.name));
  const moment = 'id' in about ? about.expiresAt : 'turnEndsAt' in about ? about.turnEndsAt : undefined;
  const time = formatMoment(moment ?? sale.opensAt, words.locale, sale.timeZone ?? look.timeZone);
  const values: Record<string, string> = 'code' in about ? { code: about.code } : { sale: sale.name, time };
  return {
    values,
    text: [look.name && `${look.name}:`, words.texts[kind](values), kind !== 'code' && saleUrl]
      .filter(Boolean)
      .join(' '),
  };
}

function sentencesOf({ type, sale, look, about, now }: MailFacts, words: typeof mail) {
  const { name, opensAt } = sale;
  const at = (time: string | null | undefined) =>
    formatMoment(time ?? opensAt, words.locale, sale.timeZone ?? look.timeZone);
  const deadline = at('id' in about ? about.expiresAt : 'turnEndsAt' in about ? about.turnEndsAt : undefined);
  const hasOpened = now >= Date.parse(opensAt);
  return words.messages[type]({
    sale: name,
    opening: at(opensAt),
    hasOpened,
    isRaffle: sale.entry === 'raffle',
    deadline,
    code: 'code' in about ? about.code : '',
  });
}
