import { useEffect, useRef } from 'preact/hooks';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { Look } from '../../src/contract/storefront.ts';
import { Picture } from '../shared/picture.tsx';
import { LowestOffer, PhaseBadge, PhaseCountdown } from './figures.tsx';
import { stockOfSale } from './stock.ts';
import { useSale } from './use-sale.ts';
import { awaitsBeacon, phaseOf } from './view.ts';
import { useWords } from './words.ts';

/** Shows a sale inside a frame on the shop's own page. It knows no buyer, and its button leads to the sale's page. */
export function EmbeddedSale({ first, look, apiUrl }: { first: PublicSale; look: Look; apiUrl: string }) {
  const words = useWords();
  const live = useSale(first, apiUrl, []);
  const { sale, status, now } = live;
  const phase = phaseOf(live);
  const stock = phase === 'open' ? stockOfSale(status) : 'available';
  const box = useRef<HTMLElement>(null);

  useEffect(() => {
    // The frame follows the page around it, whatever the phone prefers.
    document.documentElement.dataset.scheme = new URLSearchParams(location.search).get('scheme') ?? 'light';
    const report = () => parent.postMessage({ title: sale.name, height: box.current?.offsetHeight }, '*');
    const resizing = new ResizeObserver(report);
    if (box.current) resizing.observe(box.current);
    report();
    return () => resizing.disconnect();
  }, [sale.name]);

  const isRaffle = sale.entry === 'raffle';
  const mayJoin = isRaffle ? phase === 'upcoming' : hasLine(sale) && phase !== 'closed' && stock !== 'sold_out';
  return (
    <main ref={box} class="card embedded">
      <div class="line">
        <PhaseBadge phase={phase} stock={stock} isRaffle={isRaffle} isDrawing={awaitsBeacon({ sale, status, now })} />
        <PhaseCountdown phase={phase} sale={sale} now={now} />
      </div>
      <h1 class="brand">
        <Picture url={look.logoUrl} alt={look.name} />
        {sale.name}
      </h1>
      <LowestOffer sale={sale} />
      <a class="primary" href={`../${sale.id}`} target="_top">
        {mayJoin
          ? isRaffle
            ? words.enter
            : words.join
          : phase === 'open' && stock === 'available' && !isRaffle
            ? words.buy
            : words.view}
      </a>
    </main>
  );
}
