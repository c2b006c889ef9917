import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { unitsAllowed } from '../../src/contract/buyer-limits.ts';
import { formatMoney } from '../../src/contract/money.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import { ActionBar, ActionButton, type Offer, stockOnOffer } from './action-bar.tsx';
import { OrderCard, PlaceCard } from './cards.tsx';
import type { Item } from './picker.tsx';
import { useOrders } from './use-orders.ts';
import { usePlace } from './use-place.ts';
import type { SignedIn } from './use-session.ts';
import { useSettled } from './use-settled.ts';
import { type Notice, useWords } from './words.ts';

const MAX_QUANTITY_OFFERED = 20;

interface Props {
  offer: Offer;
  signedIn: SignedIn;
  picker: ComponentChildren;
  onNotice(notice?: Notice): void;
  onSignOut(): void;
}

function totalOf({ price }: Item, quantity: number): string {
  const decimals = price.split('.')[1]?.length ?? 0;
  return formatMoney(BigInt(price.replace('.', '')) * BigInt(quantity), decimals);
}

/** Shows a signed-in buyer's part of the page. */
export function BuyerPanel({ offer, signedIn, picker, onNotice, onSignOut }: Props) {
  const words = useWords();
  const { live, chosen } = offer;
  const { sale, phase } = live;
  const purchases = useOrders(sale, signedIn, onNotice);
  const room = usePlace(live, signedIn, onNotice);
  const [wanted, setWanted] = useState(1);
  const allowedOf = ({ sku, limitPerBuyer = 1 }: Item) =>
    unitsAllowed({ ofItem: limitPerBuyer, ofSale: sale.limitPerBuyer }, sku, purchases.orders);
  const mayBuyMore = sale.items.length === 0 || sale.items.some((item) => allowedOf(item) > 0);
  const allowed = chosen ? Math.min(MAX_QUANTITY_OFFERED, allowedOf(chosen)) : 0;
  const quantity = Math.min(wanted, allowed);
  const isOver = phase === 'closed' || (live.status && stockOnOffer({ ...offer, chosen: undefined }) === 'sold_out');

  // After each order the Buy button goes away, and only a deliberate press on "Buy more" brings it back.
  const latestOrder = purchases.orders.find(takesUnits)?.id;
  const [wantsMoreAfter, setWantsMoreAfter] = useState<string>();
  const isBuying = mayBuyMore && (latestOrder === undefined || wantsMoreAfter === latestOrder);
  const isOrderSettled = useSettled(latestOrder);
  const arePricesSettled = useSettled(useMemo(() => sale.currency + sale.items.map(({ price }) => price), [sale]));

  function nextStep(): { label: string; onPress?: () => void } {
    const busy = purchases.busy ?? room.busy;
    if (busy || !phase) return { label: words.step[busy ?? 'sending'] };
    if (purchases.hasOpenAttempt) return { label: words.checkAgain, onPress: purchases.lookUpAttempt };
    if (isOver) return { label: phase === 'closed' ? words.phase.closed : words.stock.sold_out };
    if (sale.entry === 'room' && !room.hasTurn && room.place?.state !== 'called') {
      if (room.place?.state === 'waiting') return { label: words.waitButton };
      return { label: room.place ? words.rejoin : words.join, onPress: room.join };
    }
    if (phase !== 'open') return { label: words.phase[phase] };
    const stock = stockOnOffer(offer);
    if (stock !== 'available') return { label: words.stock[stock] };
    if (!chosen) return { label: words.chooseFirst };
    if (allowed <= 0) return { label: words.limit(chosen.limitPerBuyer ?? 1) };
    const choice = { sku: chosen.sku, quantity, expectedTotal: totalOf(chosen, quantity) };
    return { label: words.buy, onPress: arePricesSettled ? () => purchases.buy(choice) : undefined };
  }

  return (
    <>
      {purchases.orders.map((order, index) => (
        <OrderCard
          key={order.id}
          order={order}
          live={live}
          isLatest={index === 0}
          onCancel={() => purchases.cancel(order.id)}
        />
      ))}
      {mayBuyMore && !isOver && room.place && room.place.state !== 'done' && (
        <PlaceCard place={room.place} live={live} />
      )}
      {mayBuyMore && !isBuying && !isOver && (
        <button
          type="button"
          class="secondary"
          aria-disabled={!isOrderSettled}
          onClick={() => isOrderSettled && setWantsMoreAfter(latestOrder)}
        >
          {words.buyMore}
        </button>
      )}
      {isBuying && picker}
      {isBuying && allowed > 1 && (
        <label class="line">
          {words.quantity}
          <select value={quantity} onChange={(event) => setWanted(Number(event.currentTarget.value))}>
            {Array.from({ length: allowed }, (_, index) => (
              <option key={index}>{index + 1}</option>
            ))}
          </select>
        </label>
      )}
      <ActionBar offer={offer} isQuiet={!isBuying}>
        {isBuying && <ActionButton {...nextStep()} />}
      </ActionBar>
      <footer class="fine">
        <span>
          {words.signedInAs} {signedIn.buyer.replace(/^flashgate-account:/, '')}
        </span>
        <button type="button" class="link" onClick={purchases.find}>
          {words.findOrders}
        </button>
        <button type="button" class="link" onClick={onSignOut}>
          {words.signOut}
        </button>
      </footer>
    </>
  );
}
