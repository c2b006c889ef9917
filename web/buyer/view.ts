import type { FlashgateError } from '../../src/client/http.ts';
import { isInLine, type Place } from '../../src/client/waiter.ts';
import { ACCOUNT_PREFIX } from '../../src/contract/buyer-ids.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import { takesUnits } from '../../src/contract/order-states.ts';
import { needsCountry } from '../../src/contract/shipping.ts';
import { wayOf } from '../../src/contract/sign-in-ways.ts';
import type { OrderView, PlaceView, StatusView } from '../../src/contract/views.ts';
import type { Basket, Lines } from './basket.ts';
import { basketOf, describeLines, signatureOf } from './basket.ts';
import { stockOf } from './stock.ts';
import type { Reading } from './use-reading.ts';
import type { LiveSale } from './use-sale.ts';
import type { Session, SignedIn } from './use-session.ts';
import type { BuyerWords } from './words.ts';

// Everything that a sale's page says is worked out here, from facts. Nothing is set, so nothing can be left standing.

/** A cache may hold the status this long, so only a later one can overrule a refusal. */
const STATUS_LAG_MS = 1500;
const PASSING_TROUBLE_MS = 10_000;
const RENEW_BEFORE_MS = 120_000;

export type Phase = StatusView['state'];
export interface Busy {
  doing: keyof BuyerWords['doing'];
  lines: Lines;
  step: keyof BuyerWords['step'];
}
export type Cause = FlashgateError['code'] | keyof BuyerWords['refusals'];

export interface Facts extends LiveSale {
  session: Pick<SignedIn, 'state' | 'expiresAt' | 'buyer' | 'email' | 'phone'> | Exclude<Session, SignedIn>;
  /** These are the buyer's, the latest first. */
  orders: Reading<OrderView[]>;
  place: Reading<Place | null>;
  barredBy?: Cause | undefined;
  /** The buyer has picked these on the page. */
  picked: Lines;
  /** The buyer has chosen this one, in a sale whose shipping fee depends on it. */
  country?: string | undefined;
  /** A request of the buyer's is under way. */
  busy?: Busy | undefined;
  /** The buyer's last request was refused, at this time of the server's and under this edition of the sale. */
  refusal?: { cause: Cause; at: number; edition: number } | undefined;
  /** A purchase was sent, and it is not known what became of it. */
  hasOpenAttempt?: boolean;
  /** The buyer has asked to buy more since their latest order. */
  wantsMore?: boolean;
}

/** An action that `does` nothing says why the next step cannot be taken. */
interface Action {
  label: string;
  does?: 'signIn' | 'buy' | 'join' | 'buyMore';
}

export interface View {
  phase: Phase | undefined;
  /** The picker shows `picks`, and the main button acts on `basket`. They differ only while there is an `otherChoice`. */
  picks: Basket;
  basket: Basket;
  /** The buyer has picked something that their turn does not cover. */
  otherChoice: Lines | undefined;
  messages: string[];
  action: Action | undefined;
  /** Names the action that is under way. */
  doing: string | undefined;
  /** This counts the steps of the sale that the buyer has behind them. It is undefined once none is ahead. */
  step: number | undefined;
  hasLost: boolean;
  asksForCode: boolean;
  showsPicker: boolean;
  /** Once the sale is over, a place is still shown, with its receipt and its check. */
  showsPlace: 'live' | 'final' | undefined;
  asksToRenew: boolean;
  /** The buyer must hear of this even while they look at another tab. */
  alert: string | undefined;
}

export function phaseOf({ sale, status, now }: Pick<LiveSale, 'sale' | 'status' | 'now'>): Phase | undefined {
  if (now === undefined) return undefined;
  if (now >= Date.parse(sale.closesAt)) return 'closed';
  if (status?.state === 'paused') return 'paused';
  return now < Date.parse(sale.opensAt) ? 'upcoming' : 'open';
}

export const awaitsBeacon = (live: Pick<LiveSale, 'sale' | 'status' | 'now'>) =>
  Boolean(live.sale.beacon) && phaseOf(live) === 'open' && !live.status?.room?.drawKey;

const hasChance = ({ prospects }: PlaceView) => prospects === 'good';

type Situation = ReturnType<typeof situationOf>;

function situationOf(facts: Facts) {
  const { sale, status } = facts;
  const [orders, place] = [facts.orders.value ?? [], facts.place.value ?? undefined];
  const picks = basketOf(sale, facts.picked, orders, facts.country);
  const isCovered = ({ sku, quantity }: Lines[number]) =>
    place?.lines.some((own) => own.sku === sku && quantity <= own.quantity);
  const hasOtherChoice = place?.state === 'called' && !picks.lines.every(isCovered);
  const basket = hasOtherChoice ? basketOf(sale, place.lines, orders, facts.country) : picks;
  const stock = stockOf(status, basket);
  const phase = phaseOf(facts);
  const unpaid = orders.filter(({ state }) => state === 'expired' || state === 'cancelled').length;
  const hasLeftTooMany = unpaid >= (sale.maxUnpaidPerBuyer ?? Infinity);
  const hasHadTheirChance =
    place?.state === 'excluded' || (sale.entry === 'raffle' && (place?.state === 'done' || orders.length > 0));
  const mayOrder = !basket.isAtLimit && !hasLeftTooMany && !hasHadTheirChance;
  // After each order the Buy button goes away, and only a deliberate press on "Buy more" brings it back.
  const isBuying = mayOrder && (!orders.some(takesUnits) || isInLine(place) || facts.wantsMore === true);
  const isOver = phase === 'closed' || stock.ofSale === 'sold_out';
  const readings = [facts.orders, facts.place];
  // A winner's order is known a moment after their place says that they have won.
  const awaitsOrder = sale.entry === 'raffle' && place?.state === 'done' && orders.length === 0;
  const isKnown = readings.every(({ value }) => value !== undefined) && !awaitsOrder;
  const hasFailed = facts.session.state === 'signed_in' && readings.some(({ state }) => state === 'failed');
  const isDecided =
    isOver || place?.hasLost === true || Boolean(place?.isDrawn && status?.room?.resultsUpTo && !hasChance(place));
  const hasLost = sale.entry === 'raffle' && place?.state === 'waiting' && isDecided;
  const known = { orders, place, isKnown, hasFailed, picks, hasOtherChoice };
  return { ...facts, ...known, basket, stock, phase, hasLeftTooMany, mayOrder, isBuying, isOver, hasLost };
}

export function viewOf(facts: Facts, words: BuyerWords): View {
  const situation = situationOf(facts);
  const { sale, phase, basket, place, isBuying, mayOrder, isOver, orders, busy, hasLost } = situation;
  const isTurn = place?.state === 'called' && phase === 'open';
  const isBlocked = place?.state === 'blocked';
  const hasPlace = mayOrder && !isBlocked && (isInLine(place) || place?.state === 'missed');
  const messages = [refusalMessage(situation, words), ...stateMessages(situation, words)];
  return {
    phase,
    picks: situation.picks,
    basket,
    otherChoice: situation.hasOtherChoice ? situation.picks.lines : undefined,
    messages: [...new Set(messages.filter((message): message is string => Boolean(message)))],
    action: actionOf(situation, words),
    doing: busy && words.doing[busy.doing](describeLines(sale, busy.lines)),
    step: stepOf(situation),
    hasLost,
    asksForCode:
      (facts.status?.needsCode === true || facts.refusal?.cause === 'code_required') &&
      isBuying &&
      !isOver &&
      !isInLine(place) &&
      orders.length === 0,
    showsPicker: isBuying && !isBlocked,
    showsPlace: hasPlace && !isOver ? 'live' : hasPlace && place?.place ? 'final' : undefined,
    asksToRenew: needsRenewal(situation),
    alert: isTurn ? words.yourTurn : orders.some(({ state }) => state === 'held') ? words.order.held : undefined,
  };
}

function stepOf({
  sale,
  orders,
  place,
  mayOrder,
  isOver,
  hasLost,
  basket,
  hasFailed,
  isKnown,
}: Situation): number | undefined {
  if (orders.some(({ state }) => state === 'held' || state === 'queued')) return 2;
  if (!mayOrder || isOver || hasLost || (hasFailed && !isKnown) || orders.some(takesUnits)) return undefined;
  return Number(hasLine(sale) ? isInLine(place) : basket.lines.length > 0);
}

/** A refusal is shown only for as long as nothing that is known contradicts it. */
function refusalMessage(situation: Situation, words: BuyerWords): string | undefined {
  const { refusal, status, now = 0, sale, stock, isBuying } = situation;
  if (!refusal) return undefined;
  const isLatestNews = !status || Date.parse(status.now) < refusal.at + STATUS_LAG_MS;
  const isRecent = now < refusal.at + PASSING_TROUBLE_MS;
  const { limitPerDay } = sale.series ?? {};
  if (refusal.cause === 'limit_reached' && limitPerDay && isBuying) return words.dayLimitReached(limitPerDay);
  const stands: Partial<Record<Cause, boolean>> = {
    sold_out: !stock.tooFew && (isLatestNews || stock.gone !== undefined),
    limit_reached: !situation.hasLeftTooMany && (isRecent || (!isBuying && sale.edition === refusal.edition)),
    not_open: isLatestNews,
    paused: isLatestNews,
    closed: isLatestNews,
    not_your_turn: isRecent && situation.place?.state !== 'called',
    network: isLatestNews && !situation.isOffline,
    unauthenticated: false,
    not_found: false,
    price_changed: true,
    code_required: true,
    // A place says for itself whether it is blocked, and for how long.
    not_eligible: isRecent || !isInLine(situation.place),
    verification_required: isRecent || !isInLine(situation.place),
    not_placed: true,
  };
  return (stands[refusal.cause] ?? isRecent) ? messageFor(refusal.cause, words) : undefined;
}

export const messageFor = (cause: Cause, words: BuyerWords): string =>
  words.refusals[cause as keyof BuyerWords['refusals']] ?? words.somethingWentWrong;

function stateMessages(situation: Situation, words: BuyerWords): (string | false | undefined)[] {
  const { session, phase, place, isBuying, isOver, isOffline, isWithdrawn, refusal } = situation;
  if (isWithdrawn) return [words.withdrawn];
  const isBarred = refusal?.cause === 'not_eligible' || refusal?.cause === 'verification_required';
  return [
    isOffline ? words.offline : situation.hasFailed && !isBarred && words.cannotRead,
    session.state === 'ran_out' && words.signInRanOut,
    session.state === 'refused' && words.refusals.token_refused,
    place?.state === 'excluded' && words.excluded,
    situation.barredBy && messageFor(situation.barredBy, words),
    situation.hasLost && isOver && words.notThisTime,
    situation.hasLeftTooMany && !isOver && words.leftUnpaid(situation.sale.maxUnpaidPerBuyer ?? 0),
    phase === 'open' && isBuying && !isInLine(place) && stockMessage(situation, words),
  ];
}

function stockMessage({ stock, sale, status, orders }: Situation, words: BuyerWords): string | undefined {
  const { ofSale, gone, tooFew } = stock;
  if (ofSale === 'sold_out') return status?.percentPaid ? words.soldOut : words.nothingOnSale;
  // The buyer's own hold is none of other buyers'.
  if (gone?.state === 'all_held' && orders.some(({ state }) => state === 'held'))
    return words.noMoreFree(gone.item.name);
  if (ofSale === 'all_held' && gone?.state !== 'sold_out') return words.allHeld;
  if (!gone) return tooFew && !hasLine(sale) ? words.chooseFewer(tooFew.item.name, tooFew.left) : undefined;
  const reason = gone.state === 'sold_out' ? words.itemSoldOut(gone.item.name) : words.itemHeld(gone.item.name);
  return ofSale === 'available' ? `${reason} ${words.chooseAnother}` : reason;
}

function actionOf(situation: Situation, words: BuyerWords): Action | undefined {
  const { session, sale, phase, busy, isOver, stock, place } = situation;
  const ended = { label: phase === 'closed' ? words.phase.closed : words.stock.sold_out };
  if (session.state === 'unknown') return { label: words.step.sending };
  // A buyer may sign in after the end too, to see their orders.
  if (session.state !== 'signed_in') return { label: signInLabelOf(situation, words), does: 'signIn' };
  if (busy) return { label: words.step[busy.step] };
  if (situation.isWithdrawn) return { label: words.notAvailable };
  const isWrongWay =
    sale.signInWith &&
    session.buyer.startsWith(ACCOUNT_PREFIX) &&
    !sale.signInWith.some((way) => way === wayOf(session));
  const lacksAddress = (isWrongWay || (sale.verifiedEmail && !session.email)) && situation.isBuying && !isInLine(place);
  if (!isOver && (lacksAddress || situation.barredBy === 'verification_required'))
    return { label: sale.signInWith ? words.signIn : words.verifyFirst, does: 'signIn' };
  if (place?.state === 'blocked') return { label: words.notAvailable };
  if (!phase || !situation.isKnown) return { label: words.step.sending };
  if (situation.hasOpenAttempt) return { label: words.checkingPurchase };
  if (!situation.isBuying) return situation.mayOrder && !isOver ? { label: words.buyMore, does: 'buyMore' } : undefined;
  if (isOver) return ended;
  const inRoom = hasLine(sale) && actionInRoom(situation, words);
  if (inRoom) return inRoom;
  if (phase !== 'open') return { label: words.phase[phase] };
  // The status may be a moment old, and a turn's units are certain.
  if (place?.state !== 'called') {
    const state = stock.gone?.state ?? stock.ofSale;
    if (state !== 'available') return { label: words.stock[state] };
    if (stock.tooFew) return { label: words.onlyLeft(stock.tooFew.left) };
  }
  const label = situation.hasOtherChoice ? words.buyThese(describeLines(sale, situation.basket.lines)) : words.buy;
  return obstacleOf(situation, words) ?? { label, does: 'buy' };
}

function signInLabelOf({ sale, phase, isOver, status }: Situation, words: BuyerWords): string {
  if (sale.entry !== 'raffle') return isOver ? words.signInForOrders : words.signIn;
  return phase === undefined || (phase === 'upcoming' && !status?.room?.drawKey)
    ? words.signInToEnter
    : words.signInForResult;
}

/** Gives nothing once the buyer has a turn. */
function actionInRoom(situation: Situation, words: BuyerWords): Action | undefined {
  const { place, stock } = situation;
  const isRaffle = situation.sale.entry === 'raffle';
  const { lines } = situation.basket;
  const stored = isInLine(place) ? place.lines : [];
  if (place?.state === 'called') return undefined;
  if (
    place?.state === 'waiting' &&
    stored.length > 0 &&
    (!isRaffle || !situation.country || situation.country === place.country) &&
    (lines.length === 0 || signatureOf(lines) === signatureOf(stored))
  ) {
    return { label: isRaffle ? (situation.hasLost ? words.lost : words.entered) : words.waitButton };
  }
  if (stock.gone?.state === 'sold_out') return { label: words.stock.sold_out };
  const inRoom = isInLine(place) ? words.changeChoice : place ? words.rejoin : words.join;
  const inRaffle = isInLine(place) ? words.changeEntry : words.enter;
  const label = isRaffle ? inRaffle : inRoom;
  return obstacleOf(situation, words) ?? { label, does: 'join' };
}

function obstacleOf({ sale, country, basket: { rows, overLimit } }: Situation, words: BuyerWords): Action | undefined {
  if (rows.length === 0) return { label: words.chooseFirst };
  if (needsCountry(sale) && !country) return { label: words.chooseCountry };
  if (!overLimit) return undefined;
  return { label: words.limit((rows.length > 1 ? sale.limitPerBuyer : undefined) ?? overLimit.limitPerBuyer ?? 1) };
}

/** A buyer who has something to lose is asked to sign in again before the moment at which they will need it. */
function needsRenewal({ session, sale, orders, place, phase, now }: Situation): boolean {
  if (session.state !== 'signed_in' || now === undefined) return false;
  const isWaiting = sale.entry !== 'raffle' && (isInLine(place) || phase === 'upcoming');
  const hasStake = isWaiting || orders.some(({ state }) => state === 'held');
  const opensAt = Date.parse(sale.opensAt);
  const isOpeningNear = isWaiting && opensAt > now && opensAt - now < 5 * RENEW_BEFORE_MS;
  return hasStake && session.expiresAt < (isOpeningNear ? opensAt : now) + RENEW_BEFORE_MS;
}
