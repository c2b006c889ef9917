import type { ComponentChildren } from 'preact';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { destinationsOf, needsCountry } from '../../src/contract/shipping.ts';
import type { Look } from '../../src/contract/storefront.ts';
import { countriesOf } from '../shared/countries.ts';
import { formatMoment } from '../shared/formats.ts';
import { type Item, limitsOf } from './basket.ts';
import { CalendarLink } from './calendar.tsx';
import { Gone, LowestOffer, Offer, PhaseBadge, PhaseCountdown } from './figures.tsx';
import { Gallery, picturesOf } from './gallery.tsx';
import { stockOfSale } from './stock.ts';
import type { LiveSale } from './use-sale.ts';
import { awaitsBeacon, phaseOf } from './view.ts';
import { useWords } from './words.ts';

interface Props {
  live: LiveSale;
  look: Look;
  /** The page shows this item's picture and price. Until one is chosen, it shows the lowest price. */
  item: Item | undefined;
  children: ComponentChildren;
}

/** Puts what everyone sees of a sale around the buyer's own part. The long texts come last, so that it is in view. */
export function SaleLayout({ live, look, item, children }: Props) {
  const words = useWords();
  const { sale, status, now } = live;
  const phase = phaseOf(live);
  const isRaffle = sale.entry === 'raffle';
  const pictures = picturesOf(sale, item);
  const { inAll, ofEach } = limitsOf(sale);
  const limit = ofEach && sale.items.length > 1 ? words.limitOfEach(ofEach, inAll) : inAll && words.limit(inAll);
  const momentOf = (time: string) => formatMoment(time, words.locale, sale.timeZone ?? look.timeZone);
  return (
    <main class={pictures.length > 0 ? 'pictured' : undefined}>
      {pictures.length > 0 && <Gallery pictures={pictures} name={item?.imageUrl ? item.name : sale.name} />}
      <div class="offer">
        <div class="line when">
          <PhaseBadge
            phase={live.isWithdrawn ? undefined : phase}
            stock={stockOfSale(status)}
            isRaffle={isRaffle}
            isDrawing={awaitsBeacon({ sale, status, now })}
          />
          <PhaseCountdown phase={phase} sale={sale} now={now} />
        </div>
        <h1>{sale.name}</h1>
        <div class="line wrapping">
          {item ? (
            <Offer price={item.price} listPrice={item.listPrice} currency={sale.currency} />
          ) : (
            <LowestOffer sale={sale} />
          )}
          <Gone held={status?.percentHeld ?? 0} paid={status?.percentPaid ?? 0} />
        </div>
        {item && sale.items.length === 1 && item.name !== sale.name && (
          <p>
            <b>{item.name}</b>
          </p>
        )}
        {children}
        <div class="about">
          {hasLine(sale) && phase === 'upcoming' && (
            <p>{status?.room?.drawKey ? words.drawStands : isRaffle ? words.raffleNote : words.drawNote}</p>
          )}
          {sale.description && <p class="prose">{sale.description}</p>}
          {item?.description && <p class="prose">{item.description}</p>}
          {phase && destinationsOf(sale).length > 0 && !needsCountry(sale) && (
            <p class="fine">
              {words.shipsTo(
                countriesOf(destinationsOf(sale), words.locale)
                  .map(({ name }) => name)
                  .join(', '),
              )}
            </p>
          )}
          {limit ? <p class="fine">{limit}</p> : null}
          {sale.series?.limitPerDay && <p class="fine">{words.dayLimit(sale.series.limitPerDay)}</p>}
          {phase && (
            <p class="line fine">
              <span>
                {phase === 'upcoming'
                  ? `${isRaffle ? words.drawAt : words.opensAt} ${momentOf(sale.opensAt)}`
                  : `${words.closesAt} ${momentOf(sale.closesAt)}`}
              </span>
              {phase === 'upcoming' && <CalendarLink sale={sale} page={location.pathname} />}
            </p>
          )}
        </div>
      </div>
    </main>
  );
}
