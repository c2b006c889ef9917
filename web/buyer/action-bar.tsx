import type { ComponentChildren } from 'preact';
import type { Item, StockOf } from './picker.tsx';
import type { LiveSale } from './use-sale.ts';
import { type Notice, useWords } from './words.ts';

export interface Offer {
  live: LiveSale;
  chosen: Item[];
  stockOf: StockOf;
  notice: Notice | undefined;
}

/** Gives the stock of the scarcest chosen item or, with none chosen, of the best-stocked one. */
export function stockOnOffer({ live, chosen, stockOf }: Offer): ReturnType<StockOf> {
  const fromBest = ['available', 'all_held', 'sold_out'] as const;
  const states = (chosen.length > 0 ? chosen : live.sale.items).map(stockOf);
  return (chosen.length > 0 ? [...fromBest].reverse() : fromBest).find((state) => states.includes(state)) ?? 'sold_out';
}

/** Shows the buyer's next step, or why it cannot be taken. */
export function ActionBar({
  offer,
  isQuiet,
  children,
}: {
  offer: Offer;
  isQuiet?: boolean;
  children?: ComponentChildren;
}) {
  const words = useWords();
  const { live, notice } = offer;
  const stock = live.status && live.phase === 'open' && !isQuiet ? stockOnOffer(offer) : 'available';
  const sentences = [
    notice && (notice === 'no_orders' ? words.noOrders : (words.refusals[notice] ?? words.somethingWentWrong)),
    live.isOffline && words.offline,
    stock === 'all_held' && words.allHeld,
    stock === 'sold_out' && words.soldOut,
  ];
  return (
    <div class={children ? 'action sticky' : 'action'}>
      <p role="status">{sentences.filter(Boolean).join(' ')}</p>
      {children}
    </div>
  );
}

/** The button is never `disabled`, because that would drop the keyboard's focus at the moment of the press. */
export function ActionButton({ label, onPress }: { label: string; onPress?: () => void }) {
  return (
    <button type="button" class="primary" aria-disabled={!onPress} aria-live="polite" onClick={onPress}>
      {label}
    </button>
  );
}
