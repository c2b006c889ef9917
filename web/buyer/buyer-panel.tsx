import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { ACCOUNT_PREFIX } from '../../src/contract/buyer-ids.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import { ActionBar, ActionButton } from './action-bar.tsx';
import type { Lines } from './basket.ts';
import { signatureOf } from './basket.ts';
import { OrderCard } from './order-card.tsx';
import { Picker } from './picker.tsx';
import { PlaceCard } from './place-card.tsx';
import { RemindMe } from './reminders.tsx';
import { SignIn } from './sign-in.tsx';
import { useAlert } from './use-alert.ts';
import { useOrders } from './use-orders.ts';
import { usePlace } from './use-place.ts';
import type { WatchedSale } from './use-sale.ts';
import type { SessionControls } from './use-session.ts';
import { useSettled } from './use-settled.ts';
import type { Cause, Facts } from './view.ts';
import { isInLine, viewOf } from './view.ts';
import { useWords } from './words.ts';

interface Props {
  live: WatchedSale;
  controls: SessionControls;
  apiUrl: string;
  hasMail: boolean;
  picked: Lines;
  onPick(lines: Lines): void;
}

/** Gathers the facts about one visitor, and draws the view that follows from them. */
export function BuyerPanel({ live, controls, apiUrl, hasMail, picked, onPick }: Props) {
  const words = useWords();
  const { sale, status } = live;
  const { session } = controls;
  const signedIn = session.state === 'signed_in' ? session : undefined;
  const [refusal, setRefusal] = useState<Facts['refusal']>();
  const [typedCode, setTypedCode] = useState<string>();
  const [wantsMoreAfter, setWantsMoreAfter] = useState<string>();

  const latest = useRef(live);
  latest.current = live;
  function report(cause?: Cause) {
    setRefusal(cause && { cause, at: latest.current.now ?? 0, edition: latest.current.sale.edition });
    if (cause === 'unauthenticated') controls.noteVerdict(false);
    if (cause === 'price_changed') live.reload();
    if (cause === 'code_required') setTypedCode((typed) => typed ?? '');
  }

  const room = usePlace(live, signedIn?.client, report);
  const purchases = useOrders(live, controls, room.isReturning, report);
  const { orders, hasOpenAttempt } = purchases;
  const { place } = room;
  const latestOrder = orders?.find(takesUnits)?.id;
  const wantsMore = latestOrder !== undefined && wantsMoreAfter === latestOrder;
  const busy = purchases.busy ?? room.busy;
  const view = viewOf({ ...live, session, orders, place, picked, busy, refusal, hasOpenAttempt, wantsMore }, words);
  const { action, basket } = view;
  useAlert(sale.name, view.alert);

  // The choice may have been made before a reload, or in another browser.
  const storedChoice = place && isInLine(place) ? place.lines : [];
  useEffect(() => {
    if (storedChoice.length > 0) onPick(storedChoice);
  }, [signatureOf(storedChoice)]);

  // A raffle's winner has made no request that would have brought their order.
  useEffect(() => {
    if (place?.state === 'done') void purchases.check();
  }, [place?.state]);

  const isOrderSettled = useSettled(latestOrder);
  const arePricesSettled = useSettled(useMemo(() => sale.currency + sale.items.map(({ price }) => price), [sale]));
  const request = { lines: basket.lines, code: typedCode?.trim() || undefined };
  const presses = {
    buy: arePricesSettled
      ? () => purchases.buy({ ...request, expectedTotal: basket.total }).then(room.look)
      : undefined,
    join: () => room.join(request.lines, request.code),
    check: purchases.check,
    buyMore: isOrderSettled ? () => setWantsMoreAfter(latestOrder) : undefined,
    signIn: undefined,
  };
  const signIn = (
    <SignIn
      sale={sale}
      apiUrl={apiUrl}
      onToken={controls.use}
      hasMail={hasMail}
      label={action?.does === 'signIn' ? action.label : words.renewSignIn}
    />
  );
  const hasForm = action?.does === 'signIn' && sale.accounts;

  return (
    <>
      {view.asksToRenew && action?.does !== 'signIn' && (
        <section class="card notice">
          <p role="status">{words.signInRunsOut}</p>
          {signIn}
        </section>
      )}
      {signedIn &&
        orders?.map((order, index) => (
          <OrderCard
            client={signedIn.client}
            key={order.id}
            order={order}
            live={live}
            isLatest={index === 0}
            onCancel={() => purchases.cancel(order.id)}
          />
        ))}
      {view.showsPlace && place && signedIn && (
        <PlaceCard
          place={place}
          live={live}
          client={signedIn.client}
          mailsTo={hasMail ? signedIn.email : undefined}
          onLeave={room.leave}
        />
      )}
      {view.showsPicker && (
        <Picker
          sale={sale}
          status={status}
          basket={basket}
          onPick={(lines) => {
            if (refusal?.cause === 'sold_out') report();
            onPick(lines);
          }}
        />
      )}
      <ActionBar messages={view.messages} isSticky={view.showsPicker && !hasForm}>
        {view.showsPicker && typedCode !== undefined && !isInLine(place) && (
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
        {action?.does === 'signIn'
          ? signIn
          : action && (
              <ActionButton
                label={action.label}
                isSecondary={action.does === 'buyMore'}
                onPress={action.does && presses[action.does]}
              />
            )}
      </ActionBar>
      {hasMail && signedIn?.email && view.phase === 'upcoming' && !(sale.entry === 'raffle' && isInLine(place)) && (
        <RemindMe client={signedIn.client} />
      )}
      {signedIn && (
        <p class="line fine">
          <span>
            {words.signedInAs} {signedIn.buyer.replace(ACCOUNT_PREFIX, '')}
          </span>
          <button type="button" class="link" onClick={() => controls.use(undefined)}>
            {words.signOut}
          </button>
        </p>
      )}
    </>
  );
}
