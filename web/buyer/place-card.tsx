import { useEffect, useState } from 'preact/hooks';
import type { BuyerClient, RoomStatus } from '../../src/client/index.ts';
import type { Place } from '../../src/client/waiter.ts';
import { promiseIn } from '../../src/contract/drand.ts';
import { waitSecondsAt } from '../../src/contract/line.ts';
import { CLOCK_TIME } from '../shared/formats.ts';
import { localStore } from '../shared/storage.ts';
import { describeLines } from './basket.ts';
import { Countdown } from './figures.tsx';
import { Headline } from './headline.tsx';
import { notificationPermission } from './use-alert.ts';
import type { LiveSale } from './use-sale.ts';
import { awaitsBeacon, phaseOf } from './view.ts';
import { useWords } from './words.ts';

interface Props {
  place: Place;
  hasLost: boolean;
  live: LiveSale;
  client: BuyerClient;
  /** The result of a raffle is sent to this address. */
  mailsTo: string | undefined;
  onLeave(): void;
}

export function PlaceCard({ place, hasLost, live, client, mailsTo, onLeave }: Props) {
  const words = useWords();
  if (place.state === 'missed') {
    return (
      <section class="card">
        <Headline text={words.missed} isUrgent />
      </section>
    );
  }
  if (hasLost) {
    return (
      <section class="card">
        <Headline text={words.notThisTime} isUrgent />
        <Receipt place={place} live={live} client={client} />
      </section>
    );
  }
  const isCalled = place.state === 'called';
  const isRaffle = live.sale.entry === 'raffle';
  const waiting = isRaffle
    ? place.place && place.prospects !== 'good'
      ? words.nextInRaffle
      : words.entered
    : place.place
      ? words.inLine
      : words.inDraw;
  // A page that is offline cannot know whose fault that is, and its own does not stop the turn's clock.
  const isClockStopped = phaseOf(live) !== 'open';
  return (
    <section class={isCalled ? 'card held' : 'card'}>
      <Headline text={isCalled ? words.yourTurn : waiting} isUrgent />
      {place.lines.length > 0 && (
        <p>
          {isCalled ? words.keptForYou : isRaffle ? words.enteredFor : words.yourChoice}{' '}
          <b>{describeLines(live.sale, place.lines)}</b>
        </p>
      )}
      {place.turnEndsAt &&
        (isClockStopped ? (
          <p>{words.turnIsKept}</p>
        ) : (
          <Countdown label={words.turnLeft} until={place.turnEndsAt} now={live.now} />
        ))}
      {awaitsBeacon(live) && <p>{words.awaitsBeacon}</p>}
      {!isCalled && place.passedOverAt && place.passedOverFor && (
        <p role="status">
          {words.passedOver[place.passedOverFor](
            new Date(place.passedOverAt).toLocaleTimeString(words.locale, CLOCK_TIME),
          )}
        </p>
      )}
      {!isCalled && <Outlook place={place} live={live} />}
      {place.place === null && live.status?.room?.slowPollSeconds && <p>{words.placeComesSlowly}</p>}
      {isRaffle && (
        <p>
          {place.place !== null && `${words.raffleGoesOn} `}
          {mailsTo ? words.willMail(mailsTo) : words.comeBack}
        </p>
      )}
      {!isCalled && !isRaffle && (
        <>
          <p class="fine">{words.keepOpen}</p>
          <NotifyMe />
        </>
      )}
      <Receipt place={place} live={live} client={client} />
      <p>
        <button
          type="button"
          class="link fine"
          onClick={() => confirm(isRaffle ? words.confirmWithdraw : words.confirmLeave) && onLeave()}
        >
          {isRaffle ? words.withdraw : words.leave}
        </button>
      </p>
    </section>
  );
}

export function FinalPlace(props: Pick<Props, 'place' | 'live' | 'client'>) {
  return (
    <section class="card">
      <Outlook place={{ ...props.place, prospects: null }} live={props.live} />
      <Receipt {...props} />
    </section>
  );
}

function Outlook({
  place: { place, prospects, isDrawn, isApproximate, passedOverFor },
  live,
}: Pick<Props, 'place' | 'live'>) {
  const words = useWords();
  const { sale, status } = live;
  const isForeseeable = place && prospects === 'good' && sale.entry === 'room' && phaseOf(live) === 'open';
  const waitSeconds = isForeseeable && waitSecondsAt(place, status?.room?.serving ?? 0, sale.room?.admitPerSecond ?? 1);
  const number = place?.toLocaleString(words.locale, isApproximate ? { maximumSignificantDigits: 2 } : {});
  const figures = [
    [words.place, number && isApproximate ? words.about(number) : number],
    [words.chances, prospects && words.prospects[prospects]],
    [words.wait, waitSeconds && words.minutes(Math.ceil(waitSeconds / 60))],
  ];
  return (
    <>
      {place && (
        <dl>
          {figures
            .filter(([, figure]) => figure)
            .map(([name, figure]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{figure}</dd>
              </div>
            ))}
        </dl>
      )}
      {prospects && prospects !== 'good' && <p>{words.advice[prospects]}</p>}
      {!isDrawn && passedOverFor !== 'turns_given_back' && <p class="fine">{words.afterTheDraw}</p>}
    </>
  );
}

function NotifyMe() {
  const words = useWords();
  const [permission, setPermission] = useState(notificationPermission);
  // A phone freezes a hidden page within a minute or so, and a frozen page hears of no turn.
  if (/Mobi|Android/i.test(navigator.userAgent)) return null;
  if (permission !== 'default') return permission === 'granted' ? <p class="fine">{words.willNotify}</p> : null;
  return (
    <button type="button" class="secondary" onClick={() => Notification.requestPermission(setPermission)}>
      {words.notifyMe}
    </button>
  );
}

function Receipt({
  place: { place, entrant, isDrawn, isApproximate },
  live: { sale, status },
  client,
}: Pick<Props, 'place' | 'live' | 'client'>) {
  const words = useWords();
  const [result, setResult] = useState<keyof typeof words.drawCheck>();
  const room = status?.room;
  // The hash is noted before the opening, because one that is read together with the key proves nothing.
  const promiseKey = `${sale.id}:${entrant}:drawHash`;
  const roundKey = `${sale.id}:${entrant}:round`;
  useEffect(() => {
    if (!room || room.drawKey) return;
    if (!localStore.get(promiseKey)) localStore.set(promiseKey, room.drawHash);
    if (room.beacon && !localStore.get(roundKey)) localStore.set(roundKey, promiseIn(room.beacon));
  }, [room]);
  if (!isDrawn) return null;

  async function check(drawn: RoomStatus): Promise<typeof result> {
    const { checkBeacon, checkDraw } = await import('./check-draw.ts');
    const drawnPlace = (isApproximate ? (await client.place({ patienceMs: 0 })).place : place) ?? 0;
    const promised = localStore.get<string>(promiseKey);
    if (!(await checkDraw(client, { ...drawn, drawHash: promised ?? drawn.drawHash }, entrant, drawnPlace)))
      return 'failed';
    if (sale.beacon) return checkBeacon(drawn, sale.opensAt, localStore.get<string>(roundKey));
    return promised ? 'passed' : 'passedWithoutPromise';
  }
  return (
    <>
      <p class="line fine">
        <span>
          {words.receipt} <code>{entrant}</code>
        </span>
        {place && room?.drawKey && (
          <button type="button" class="link" onClick={() => check(room).then(setResult, () => setResult('unknown'))}>
            {words.checkDraw}
          </button>
        )}
      </p>
      {result && <p role="status">{words.drawCheck[result]}</p>}
    </>
  );
}
