import { useEffect, useState } from 'preact/hooks';
import { readServerTime } from '../../src/client/buyer.ts';
import { requestJson } from '../../src/client/http.ts';
import { pause, withRetries } from '../../src/client/retry.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import type { ListedSale, Look, SaleList } from '../../src/contract/storefront.ts';
import { CLOCK_TIME, DAY } from '../shared/formats.ts';
import { Picture } from '../shared/picture.tsx';
import { CalendarLink } from './calendar.tsx';
import { Countdown, Gone, Offer } from './figures.tsx';
import { useClock } from './use-clock.ts';
import { useWords } from './words.ts';

const REFRESH_MS = 5000;

interface Props {
  first: ListedSale[];
  look: Look;
  apiUrl: string;
}

/** Lists the sales by the time at which they open. */
export function SaleListPage({ first, look, apiUrl }: Props) {
  const words = useWords();
  const { sales, now } = useSaleList(first, apiUrl);
  const { timeZone } = look;
  const current = sales.filter(({ closesAt }) => Date.parse(closesAt) > (now ?? 0));
  // A raffle's time is a deadline, so it shares no slot with a sale that opens then.
  const slotOf = ({ opensAt, entry }: ListedSale) => `at-${Date.parse(opensAt)}${entry === 'raffle' ? '-raffle' : ''}`;
  const slots = [...new Set(current.map(slotOf))].map((id) => {
    const inSlot = current.filter((sale) => slotOf(sale) === id);
    const { opensAt, entry } = inSlot[0] as ListedSale;
    const isRaffle = entry === 'raffle';
    const hasOpened = now === undefined ? inSlot.some(({ state }) => state === 'open') : now >= Date.parse(opensAt);
    const dayOf = (time: string | number) => new Date(time).toLocaleDateString(words.locale, { ...DAY, timeZone });
    // The server does not know the visitor's zone, so the times appear with the script.
    const time =
      now === undefined ? '––:––' : new Date(opensAt).toLocaleTimeString(words.locale, { ...CLOCK_TIME, timeZone });
    const day = now === undefined ? '' : dayOf(opensAt) === dayOf(now) ? words.today : dayOf(opensAt);
    const all = (test: (sale: ListedSale) => boolean) => inSlot.every(test);
    const isLive =
      hasOpened && !isRaffle && !all(({ state, percentGone }) => state === 'paused' || percentGone === 100);
    const ifStill = all(({ percentGone }) => percentGone === 100) ? words.allGone : words.phase.paused;
    const ifRaffle = hasOpened ? words.drawn : words.entriesClose;
    const label = isRaffle ? ifRaffle : !hasOpened ? words.phase.upcoming : isLive ? words.phase.open : ifStill;
    return { id, opensAt, sales: inSlot, time, day, label, isRaffle, hasOpened, isLive };
  });
  const zone = new Intl.DateTimeFormat(words.locale, { timeZone, timeZoneName: 'long' })
    .formatToParts(now ?? 0)
    .find(({ type }) => type === 'timeZoneName')?.value;

  return (
    <main class="list">
      <Picture class="banner" url={look.imageUrl} size="large" />
      <h1>{words.flashSales}</h1>
      {slots.length === 0 && <p>{words.noSales}</p>}
      {slots.length > 1 && (
        <nav class="slots" aria-label={words.allSales}>
          {slots.map(({ id, day, time, label, isLive }) => (
            <a key={id} href={`#${id}`} class={isLive ? 'open' : undefined}>
              {day} <b>{time}</b> {label}
            </a>
          ))}
        </nav>
      )}
      {slots.map(({ id, opensAt, sales: inSlot, time, day, label, isRaffle, hasOpened, isLive }) => (
        <section key={id} id={id}>
          <div class="line">
            <h2>
              {time} <small>{day}</small>
            </h2>
            {hasOpened ? (
              <p class={isLive ? 'phase open' : 'phase'}>{label}</p>
            ) : (
              <Countdown label={isRaffle ? words.drawIn : words.opensIn} until={opensAt} now={now} />
            )}
          </div>
          <ul>
            {inSlot.map((sale) => (
              <SaleCard key={sale.id} sale={sale} hasOpened={hasOpened} now={now} />
            ))}
          </ul>
        </section>
      ))}
      {now !== undefined && slots.length > 0 && <p class="fine">{words.timesAreIn(zone ?? '')}</p>}
    </main>
  );
}

function SaleCard({ sale, hasOpened, now }: { sale: ListedSale; hasOpened: boolean; now: number | undefined }) {
  const words = useWords();
  const { id, name, imageUrl, price, listPrice, currency, percentGone, percentHeld, state } = sale;
  return (
    <li class="card">
      <Picture url={imageUrl} isLazy />
      <div>
        <h3>
          <a href={`./${id}`}>{name}</a>
        </h3>
        {price && <Offer price={price} listPrice={listPrice} currency={currency} isLowest={sale.hasHigherPrices} />}
        {hasLine(sale) && (
          <p class="tag">
            {sale.entry === 'room'
              ? words.hasLine
              : hasOpened
                ? words.raffle
                : `${words.raffle} · ${words.entriesOpen}`}
          </p>
        )}
        {hasOpened && (state === 'paused' || percentGone === 100) && (
          <p class="tag">
            {state === 'paused' ? words.phase.paused : words.stock[percentHeld > 0 ? 'all_held' : 'sold_out']}
          </p>
        )}
        {percentGone > 0 && (percentGone < 100 || percentHeld > 0) && (
          <Gone held={percentHeld} paid={percentGone - percentHeld} />
        )}
        {hasOpened && <Countdown label={words.endsIn} until={sale.closesAt} now={now} />}
        {!hasOpened && now !== undefined && <CalendarLink sale={sale} page={`./${id}`} />}
      </div>
    </li>
  );
}

function useSaleList(first: ListedSale[], url: string) {
  const [sales, setSales] = useState(first);
  const { now, note } = useClock();
  useEffect(() => {
    const setClock = () => document.hidden || withRetries(() => readServerTime({ url })).then(note, () => {});
    async function watch() {
      for (;;) {
        await pause(REFRESH_MS);
        if (document.hidden) continue;
        await requestJson<SaleList>({ url }, 'GET', '/v1/sales').then(
          (list) => setSales(list.sales),
          () => {},
        );
      }
    }
    document.addEventListener('visibilitychange', setClock);
    void setClock();
    void watch();
  }, []);
  return { sales, now };
}
