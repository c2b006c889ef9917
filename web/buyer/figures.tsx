import { formatPrice } from '../shared/formats.ts';
import type { StockState } from './stock.ts';
import type { Phase } from './view.ts';
import { useWords } from './words.ts';

export function Price({ amount, currency }: { amount: string; currency: string }) {
  return <>{formatPrice(amount, currency, useWords().locale)}</>;
}

/** Shows a price beside the usual one, if that is higher. */
export function Offer({
  price,
  listPrice,
  currency,
  isLowest,
}: {
  price: string;
  listPrice?: string;
  currency: string;
  isLowest?: boolean;
}) {
  const words = useWords();
  const saving = listPrice ? Math.floor(100 - (100 * Number(price)) / Number(listPrice)) : 0;
  const text = formatPrice(price, currency, words.locale);
  return (
    <p class="price">
      <b>{isLowest ? words.fromPrice(text) : text}</b>
      {listPrice && saving > 0 && (
        <>
          <s>
            <span class="unseen">{words.listPrice} </span>
            <Price amount={listPrice} currency={currency} />
          </s>
          <em>{words.saving(saving)}</em>
        </>
      )}
    </p>
  );
}

export function PhaseBadge({
  phase,
  stock = 'available',
  isRaffle,
}: {
  phase: Phase | undefined;
  stock?: StockState;
  isRaffle?: boolean;
}) {
  const words = useWords();
  if (phase === 'upcoming' && isRaffle) return <p class="phase open">{words.entriesOpen}</p>;
  if (phase === 'open' && stock !== 'available') return <p class="phase">{words.stock[stock]}</p>;
  return <p class={`phase ${phase ?? ''}`}>{phase ? words.phase[phase] : words.flashSale}</p>;
}

/** A timer is not a live region, so a screen reader says it only when asked. */
export function Countdown({ label, until, now }: { label: string; until: string; now: number | undefined }) {
  const words = useWords();
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - (now ?? 0)) / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return (
    <p class="countdown" role="timer">
      <span>{label}</span>
      <b>{now === undefined ? '––:––' : `${days > 0 ? `${words.days(days)} ` : ''}${clock}`}</b>
    </p>
  );
}

export function Amount({ label, amount, currency }: { label: string; amount: string; currency: string }) {
  return (
    <p class="line">
      <span>{label}</span>
      <b>
        <Price amount={amount} currency={currency} />
      </b>
    </p>
  );
}
