import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { takesUnits } from '../../src/contract/order-states.ts';
import { ActionBar, ActionButton, type Offer, stockOnOffer } from './action-bar.tsx';
import { Quantities, signatureOf, useBasket } from './basket.tsx';
import { OrderCard } from './cards.tsx';
import { PlaceCard } from './place-card.tsx';
import { useOrders } from './use-orders.ts';
import { usePlace } from './use-place.ts';
import type { SignedIn } from './use-session.ts';
import { useSettled } from './use-settled.ts';
import { type Notice, useWords } from './words.ts';

interface Props {
  offer: Offer;
  signedIn: SignedIn;
  picker: ComponentChildren;
  onChoose(skus: string[]): void;
  onNotice(notice?: Notice): void;
  onSignOut(): void;
}

type NextStep = { label: string; onPress?: () => void };

/** Shows a signed-in buyer's part of the page. */
export function BuyerPanel({ offer, signedIn, picker, onChoose, onNotice, onSignOut }: Props) {
  const words = useWords();
  const { live, chosen } = offer;
  const { sale, phase } = live;
  const purchases = useOrders(sale, signedIn, onNotice);
  const room = usePlace(live, signedIn, onNotice);
  const basket = useBasket(sale, chosen, purchases.orders);
  const { lines, mayBuyMore } = basket;
  const isOver = phase === 'closed' || (live.status && stockOnOffer({ ...offer, chosen: [] }) === 'sold_out');

  const { place } = room;
  const isInLine = place?.state === 'waiting' || place?.state === 'called';
  const storedChoice = isInLine ? place.lines : [];
  // The choice may have been made before a reload, or in another browser.
  useEffect(() => {
    if (storedChoice.length === 0) return;
    onChoose(storedChoice.map(({ sku }) => sku));
    basket.setQuantities(storedChoice);
  }, [signatureOf(storedChoice)]);

  // The field appears once the sale has asked for a code.
  const [typedCode, setTypedCode] = useState<string>();
  useEffect(() => {
    if (offer.notice === 'code_required') setTypedCode((typed) => typed ?? '');
  }, [offer.notice]);
  const code = typedCode?.trim() || undefined;

  // After each order the Buy button goes away, and only a deliberate press on "Buy more" brings it back.
  const latestOrder = purchases.orders.find(takesUnits)?.id;
  const [wantsMoreAfter, setWantsMoreAfter] = useState<string>();
  const isBuying = mayBuyMore && (latestOrder === undefined || isInLine || wantsMoreAfter === latestOrder);
  const isOrderSettled = useSettled(latestOrder);
  const arePricesSettled = useSettled(useMemo(() => sale.currency + sale.items.map(({ price }) => price), [sale]));

  /** Gives nothing once the buyer has a turn that covers what they have chosen. */
  function stepInRoom(): NextStep | undefined {
    const isCovered = lines.every(({ sku, quantity }) =>
      storedChoice.some((own) => own.sku === sku && quantity <= own.quantity),
    );
    if (place?.state === 'called' && (isCovered || storedChoice.length === 0)) return undefined;
    if (place?.state === 'waiting' && (chosen.length === 0 || signatureOf(lines) === signatureOf(storedChoice))) {
      return { label: words.waitButton };
    }
    const label = isInLine ? words.changeChoice : place ? words.rejoin : words.join;
    const stock = stockOnOffer(offer);
    return stock === 'sold_out' && chosen.length > 0
      ? { label: words.stock[stock] }
      : (obstacle() ?? { label, onPress: () => room.join(lines, code) });
  }

  function obstacle(): NextStep | undefined {
    if (chosen.length === 0) return { label: words.chooseFirst };
    const { overLimit } = basket;
    return (
      overLimit && {
        label: words.limit(
          chosen.length > 1 ? (sale.limitPerBuyer ?? overLimit.limitPerBuyer ?? 1) : (overLimit.limitPerBuyer ?? 1),
        ),
      }
    );
  }

  function nextStep(): NextStep {
    const busy = purchases.busy ?? room.busy;
    if (busy || !phase) return { label: words.step[busy ?? 'sending'] };
    if (purchases.hasOpenAttempt) return { label: words.checkAgain, onPress: purchases.lookUpAttempt };
    if (isOver) return { label: phase === 'closed' ? words.phase.closed : words.stock.sold_out };
    const inRoom = sale.entry === 'room' && stepInRoom();
    if (inRoom) return inRoom;
    if (phase !== 'open') return { label: words.phase[phase] };
    const stock = stockOnOffer(offer);
    // The status may be a moment old, and a turn's units are certain.
    if (stock !== 'available' && storedChoice.length === 0) return { label: words.stock[stock] };
    const buy = () => purchases.buy({ lines, expectedTotal: basket.total, code }).then(room.look);
    return obstacle() ?? { label: words.buy, onPress: arePricesSettled ? buy : undefined };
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
      {mayBuyMore && !isOver && place && (isInLine || place.state === 'missed') && (
        <PlaceCard place={place} live={live} client={signedIn.client} onLeave={room.leave} />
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
      {isBuying && <Quantities basket={basket} currency={sale.currency} />}
      <ActionBar offer={offer} isQuiet={!isBuying || isInLine}>
        {isBuying && (
          <>
            {!isInLine && typedCode !== undefined && (
              <label class="code">
                {words.code}
                <input
                  value={typedCode}
                  maxLength={100}
                  autocapitalize="characters"
                  autocomplete="off"
                  onInput={(event) => setTypedCode(event.currentTarget.value)}
                />
              </label>
            )}
            <ActionButton {...nextStep()} />
          </>
        )}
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
