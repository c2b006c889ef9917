import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isInLine } from '../../src/client/waiter.ts';
import { ACCOUNT_PREFIX } from '../../src/contract/buyer-ids.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import { destinationsOf, needsCountry } from '../../src/contract/shipping.ts';
import { wayOf } from '../../src/contract/sign-in-ways.ts';
import type { Shop } from '../../src/contract/storefront.ts';
import { localStore, sessionStore } from '../shared/storage.ts';
import { ActionBar, ActionButton } from './action-bar.tsx';
import { describeLines, type Lines, signatureOf } from './basket.ts';
import { Destination } from './destination.tsx';
import { lazy } from './lazy.tsx';
import { NextSteps } from './next-steps.tsx';
import { OrderCard } from './order-card.tsx';
import { Picker, Total } from './picker.tsx';
import { FinalPlace, PlaceCard } from './place-card.tsx';
import { SignIn } from './sign-in.tsx';
import { useAction } from './use-action.ts';
import { useAlert } from './use-alert.ts';
import { useOrders } from './use-orders.ts';
import { usePlace } from './use-place.ts';
import type { WatchedSale } from './use-sale.ts';
import type { SessionControls } from './use-session.ts';
import { type Cause, type Facts, viewOf } from './view.ts';
import { useWords } from './words.ts';

const PresaleCode = lazy(async () => (await import('./presale-code.tsx')).PresaleCode);
const RemindMe = lazy(async () => (await import('./reminders.tsx')).RemindMe);

interface Props {
  live: WatchedSale;
  controls: SessionControls;
  apiUrl: string;
  look: Shop;
  picked: Lines;
  onPick(lines: Lines): void;
}

/** Gathers the facts about one visitor, and draws the view that follows from them. */
export function BuyerPanel({ live, controls, apiUrl, look, picked, onPick }: Props) {
  const words = useWords();
  const { sale, status } = live;
  const { session } = controls;
  const signedIn = session.state === 'signed_in' ? session : undefined;
  const writesTo = (look.hasMail && signedIn?.email) || (look.hasTexts && signedIn?.phone) || undefined;
  const [refusal, setRefusal] = useState<Facts['refusal']>();
  const codeKey = `${sale.id}:${signedIn?.buyer}:code`;
  const [code, setCode] = useState(() => (signedIn && sessionStore.get<string>(codeKey)) || '');
  const [wantsMoreAfter, setWantsMoreAfter] = useState<string>();
  const [chosenCountry, setChosenCountry] = useState<string>();

  const latest = useRef(live);
  latest.current = live;
  function report(cause?: Cause) {
    setRefusal(cause && { cause, at: latest.current.now ?? 0, edition: latest.current.sale.edition });
    if (cause === 'unauthenticated') controls.noteVerdict(false);
    if (cause === 'price_changed') live.reload();
  }

  const underWay = useAction();
  const room = usePlace(live, signedIn, underWay, report);
  const purchases = useOrders(live, controls, room.isReturning, underWay, report);
  const { busy } = underWay;
  const [orders, place] = [purchases.orders.value ?? [], room.place.value ?? undefined];
  const latestOrder = orders.find(takesUnits)?.id;
  const wantsMore = latestOrder !== undefined && wantsMoreAfter === latestOrder;
  const readings = {
    orders: purchases.orders,
    place: room.place,
    barredBy: room.barredBy,
    hasOpenAttempt: purchases.hasOpenAttempt,
  };
  const country = [chosenCountry, place?.country, live.now ? localStore.get<string>('country') : undefined].find(
    (code) => code && needsCountry(sale) && destinationsOf(sale).includes(code),
  );
  const view = viewOf({ ...live, ...readings, session, picked, country, busy, refusal, wantsMore }, words);
  const { action, basket } = view;
  useAlert(sale.name, view.alert);

  // The choice may have been made before a reload, or in another browser.
  const storedChoice = isInLine(place) ? place.lines : [];
  useEffect(() => {
    if (storedChoice.length > 0) onPick(storedChoice);
  }, [signatureOf(storedChoice)]);

  // A raffle's winner has made no request that would have brought their order.
  useEffect(() => {
    if (place?.state === 'done') void purchases.read();
  }, [place?.state]);

  const request = { lines: basket.lines, code: code.trim() || undefined, country };
  function giveTurnBack() {
    if (confirm(words.confirmGiveBack(describeLines(sale, storedChoice), describeLines(sale, view.otherChoice ?? []))))
      void room.join({ lines: view.otherChoice ?? [], country });
  }
  const presses = {
    buy: () => purchases.buy({ ...request, expectedTotal: basket.total }).then(room.look),
    join: () => room.join(request),
    buyMore: () => setWantsMoreAfter(latestOrder),
    signIn: undefined,
  };
  // A new price is a new meaning. The opening is none, because the countdown has announced it.
  const prices = useMemo(
    () =>
      sale.currency +
      sale.shippingFee +
      sale.shippingFees?.map(({ fee }) => fee) +
      sale.items.map(({ price }) => price),
    [sale],
  );
  const meaning = `${action?.label === words.phase.upcoming ? words.buy : action?.label} ${prices}`;
  const signIn = (
    <SignIn
      live={live}
      apiUrl={apiUrl}
      onToken={controls.use}
      look={look}
      label={action?.does === 'signIn' ? action.label : words.renewSignIn}
    />
  );
  // On a small phone, a button that does nothing would cover the place that its buyer has come to see.
  const isOnlyWaiting = view.showsPlace !== undefined && !action?.does;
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
        orders.map((order, index) => (
          <OrderCard
            buyer={signedIn}
            client={signedIn.client}
            key={order.id}
            order={order}
            live={live}
            isLatest={index === 0}
            onCancel={() => purchases.cancel(order)}
          />
        ))}
      {view.showsPlace === 'final' && place && signedIn && (
        <FinalPlace place={place} live={live} client={signedIn.client} />
      )}
      {view.showsPlace === 'live' && place && signedIn && (
        <PlaceCard
          place={place}
          hasLost={view.hasLost}
          live={live}
          client={signedIn.client}
          mailsTo={writesTo}
          onLeave={room.leave}
        />
      )}
      {view.showsPicker && (
        <Picker
          sale={sale}
          status={status}
          basket={view.picks}
          isLocked={busy !== undefined}
          onPick={(lines) => {
            if (refusal?.cause === 'sold_out') report();
            onPick(lines);
          }}
        />
      )}
      {view.showsPicker && (
        <Destination
          sale={sale}
          country={country}
          isLocked={busy !== undefined}
          onChoose={(chosen) => {
            localStore.set('country', chosen);
            setChosenCountry(chosen);
          }}
        />
      )}
      {view.asksForCode && signedIn && (
        <PresaleCode
          client={signedIn.client}
          code={code}
          onType={(typed) => {
            if (refusal?.cause === 'code_required') report();
            sessionStore.set(codeKey, typed);
            setCode(typed);
          }}
        />
      )}
      <ActionBar
        messages={view.messages}
        isSticky={((view.showsPicker && !isOnlyWaiting) || busy !== undefined) && !hasForm}
      >
        {view.otherChoice && !busy && (
          <button type="button" class="secondary" onClick={giveTurnBack}>
            {words.waitInstead(describeLines(sale, view.otherChoice))}
          </button>
        )}
        {view.doing ? (
          <p class="line">
            <span role="status">{view.doing}</span>
            <button type="button" class="link" onClick={underWay.stop}>
              {words.stop}
            </button>
          </p>
        ) : (
          view.showsPicker && (country || !needsCountry(sale)) && <Total sale={sale} basket={basket} />
        )}
        {action?.does === 'signIn'
          ? signIn
          : action && (
              <ActionButton
                label={action.label}
                meaning={meaning}
                isSecondary={action.does === 'buyMore'}
                onPress={action.does && presses[action.does]}
              />
            )}
      </ActionBar>
      {signedIn && writesTo && view.phase === 'upcoming' && !(sale.entry === 'raffle' && isInLine(place)) && (
        <RemindMe buyer={signedIn} live={live} />
      )}
      {view.step !== undefined && <NextSteps sale={sale} step={view.step} />}
      {signedIn && (
        <p class="line fine">
          <span>
            {words.signedInAs}{' '}
            {wayOf(signedIn) === 'wechat' ? words.wechatUser : signedIn.buyer.replace(ACCOUNT_PREFIX, '')}
          </span>
          <button type="button" class="link" onClick={() => controls.use(undefined)}>
            {words.signOut}
          </button>
        </p>
      )}
    </>
  );
}
