import type { Visitor } from '../../src/client/visitor.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { queue } from '../languages/en.ts';
import { bestLanguage, DEFAULT_LANGUAGE, wordsIn } from '../shared/languages.ts';
import { Countdown } from './figures.tsx';
import { type LiveSale, useSale } from './use-sale.ts';
import { useVisitor } from './use-visitor.ts';
import { useWords } from './words.ts';

type QueueWords = typeof queue;

// The query makes these modules of their own, which keeps the words out of a sale's first load.
const PARTS = import.meta.glob<QueueWords>('../languages/*.ts', { eager: true, import: 'queue', query: '?queue' });

/** This is the page of a site's queue. */
export function QueuePage({ first, origins, apiUrl }: { first: PublicSale; origins: string[]; apiUrl: string }) {
  const words = wordsIn(PARTS, bestLanguage([useWords().locale]) ?? DEFAULT_LANGUAGE);
  const live = useSale(first, apiUrl, []);
  const { arrival, visitor } = useVisitor(live, origins, apiUrl);
  const { name, description } = live.sale;
  return (
    <main>
      <div class="offer">
        <h1>{name}</h1>
        <section class="card">
          {arrival && !visitor ? (
            <>
              <h2>{arrival.lacksCookie ? words.lacksCookie : words.hasQueue}</h2>
              {arrival.lacksCookie && <p>{words.cookieAdvice}</p>}
              <a class="primary" href={arrival.to}>
                {words.goToSite}
              </a>
            </>
          ) : (
            <Standing live={live} visitor={visitor} words={words} />
          )}
          {/* The site lets everyone through while the queue is away, and sends a visitor back to their place if it is not. */}
          {visitor && live.isOffline && (
            <a class="secondary" href={arrival?.to}>
              {words.goToSite}
            </a>
          )}
        </section>
        {description && <p class="prose">{description}</p>}
      </div>
    </main>
  );
}

function Standing({ live, visitor, words }: { live: LiveSale; visitor: Visitor | undefined; words: QueueWords }) {
  const { locale, opensIn } = useWords();
  const { sale, status, now } = live;
  const { place, isApproximate } = visitor?.place ?? {};
  const isPaused = status?.state === 'paused' && !visitor?.url;
  const trouble = (live.isOffline || visitor?.error) && <p class="complaint">{words.retrying}</p>;
  if (visitor?.isReached && !isPaused)
    return (
      <>
        <h2 aria-live="polite">{words.goingIn}</h2>
        {trouble}
      </>
    );
  const ahead = place ? Math.max(0, place - 1 - (status?.room?.door?.upTo ?? 0)) : undefined;
  const seconds = visitor?.waitSeconds;
  return (
    <>
      <h2 aria-live="polite">{!visitor?.view ? words.joining : place ? words.inQueue : words.inDraw}</h2>
      {status?.state === 'upcoming' && <Countdown label={opensIn} until={sale.opensAt} now={now} />}
      {visitor?.view && !place && <p>{words.drawNote}</p>}
      {ahead !== undefined && (
        <p class="countdown">
          <span>{isApproximate ? words.aboutAhead : words.ahead}</span>
          <b>{ahead.toLocaleString(locale)}</b>
        </p>
      )}
      {seconds !== undefined && <p>{words.wait(Math.round(seconds / 60))}</p>}
      {isPaused && <p>{words.paused}</p>}
      {visitor?.hasLapsed && <p>{words.lapsed}</p>}
      {visitor?.view && <p class="fine">{words.keepOpen}</p>}
      {trouble}
    </>
  );
}
