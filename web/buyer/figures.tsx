import { useWords } from './words.ts';

export function Price({ amount, currency }: { amount: string; currency: string }) {
  const decimals = /\.0*[1-9]/.test(amount) ? (amount.split('.')[1]?.length ?? 0) : 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (
    <>{new Intl.NumberFormat(useWords().locale, { style: 'currency', currency, ...digits }).format(Number(amount))}</>
  );
}

/** A timer is not a live region, so a screen reader says it only when asked. */
export function Countdown({ label, until, now }: { label: string; until: string; now: number | undefined }) {
  const words = useWords();
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - (now ?? 0)) / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return (
    <p class="countdown" role="timer">
      <span>{label}</span> <b>{now === undefined ? '––:––' : `${days > 0 ? `${words.days(days)} ` : ''}${clock}`}</b>
    </p>
  );
}
