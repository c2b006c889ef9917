import { expect, test } from 'vitest';
import { limitsOf } from '../../web/buyer/basket.ts';
import { viewOf } from '../../web/buyer/view.ts';
import { buyer as words } from '../../web/languages/en.ts';

const NOW = Date.UTC(2027, 0, 1);
const at = (seconds) => new Date(NOW + seconds * 1000).toISOString();
const size = (sku) => ({ sku, name: `Size ${sku}`, price: '10.00', limitPerBuyer: 4 });
const SALE = {
  edition: 1,
  entry: 'pass',
  opensAt: at(-60),
  closesAt: at(9000),
  maxUnpaidPerBuyer: 3,
  items: [size('M'), size('L')],
};
const lines = (quantity = 1, sku = 'M') => [{ sku, quantity }];
const order = (state, quantity = 1) => ({ state, lines: lines(quantity) });
const refused = (cause, secondsAgo) => ({ refusal: { cause, at: NOW - secondsAgo * 1000, edition: 1 } });
const signedInFor = (seconds) => ({ session: { state: 'signed_in', expiresAt: NOW + seconds * 1000 } });
const inRoom = (state, rest) => ({ sale: { entry: 'room' }, place: state && { state, lines: lines() }, ...rest });

function view({ sale, state = 'open', M = 'available', L = 'available', left, percentPaid = 50, room, ...facts }) {
  const items = [
    { sku: 'M', state: M, left },
    { sku: 'L', state: L },
  ];
  const usual = { now: NOW, isOffline: false, ...signedInFor(7200), orders: [], picked: lines() };
  const { orders, place = null, hasFailed, ...rest } = { ...usual, ...facts };
  const read = (value) => ({ state: hasFailed ? 'failed' : value === undefined ? 'loading' : 'known', value });
  const status = { state, items, percentPaid, room, now: at(0) };
  return viewOf({ ...rest, sale: { ...SALE, ...sale }, status, orders: read(orders), place: read(place) }, words);
}

test.each([
  // The situation, its facts, the button with what it does, and all that the page says.
  ['an open sale', {}, 'Buy now: buy', ''],
  ['before the script runs', { session: { state: 'unknown' }, now: undefined }, 'One moment…', ''],
  ['the orders are not yet known', { orders: undefined }, 'One moment…', ''],
  ['nothing picked', { picked: [] }, 'Choose one to buy', ''],
  ['an onlooker', { session: { state: 'signed_out' } }, 'Sign in to buy: signIn', ''],
  [
    'an onlooker after the end',
    { session: { state: 'signed_out' }, sale: { closesAt: at(-1) } },
    'Sign in to see your orders: signIn',
    '',
  ],
  ['the token ran out', { session: { state: 'ran_out' } }, 'Sign in to buy: signIn', words.signInRanOut],
  ['before the opening', { sale: { opensAt: at(1) }, state: 'upcoming' }, 'Coming soon', ''],
  ['the opening, before the status knows', { sale: { opensAt: at(0) }, state: 'upcoming' }, 'Buy now: buy', ''],
  ['paused', { state: 'paused' }, 'Paused', ''],
  ['just refused as paused', refused('paused', 0), 'Buy now: buy', words.refusals.paused],
  ['resumed after such a refusal', refused('paused', 3), 'Buy now: buy', ''],
  ['one size is sold out', { M: 'sold_out' }, 'Sold out', 'Size M is sold out. You can choose another.'],
  ['another size is sold out', { L: 'sold_out' }, 'Buy now: buy', ''],
  ['one size is held', { M: 'all_held' }, 'All held', `${words.itemHeld('Size M')} You can choose another.`],
  ['everything is paid for', { M: 'sold_out', L: 'sold_out' }, 'Sold out', words.soldOut],
  [
    'beaten to the last unit',
    { M: 'all_held', L: 'sold_out', ...refused('sold_out', 30) },
    'All held',
    `${words.refusals.sold_out} ${words.allHeld}`,
  ],
  ['a unit came back', refused('sold_out', 3), 'Buy now: buy', ''],
  [
    '3 wanted and 2 left',
    { picked: lines(3), left: 2, ...refused('sold_out', 0) },
    'Only 2 left',
    words.chooseFewer('Size M', 2),
  ],
  ['2 wanted and 2 left', { picked: lines(2), left: 2 }, 'Buy now: buy', ''],
  [
    'three cancelled orders',
    { orders: Array(3).fill(order('cancelled')), ...refused('limit_reached', 0) },
    undefined,
    words.leftUnpaid(3),
  ],
  ['the winner of the last unit', { M: 'all_held', L: 'sold_out', orders: [order('held')] }, 'Buy more: buyMore', ''],
  ['a winner who wants more', { orders: [order('held')], wantsMore: true }, 'Buy now: buy', ''],
  ['a winner at the limit', { orders: [order('paid')], sale: { limitPerBuyer: 1 } }, undefined, ''],
  ['a size at its limit', { orders: [order('paid', 4)], wantsMore: true }, 'Limit 4 per person', ''],
  [
    'offline while buying',
    { isOffline: true, busy: { doing: 'buy', lines: lines(), step: 'reconnecting' } },
    'No connection. Still trying…',
    words.offline,
  ],
  ['online again', refused('network', 3), 'Buy now: buy', ''],
  ['a lost reply', { hasOpenAttempt: true }, 'Checking your purchase…', ''],
  ['the orders cannot be read', { orders: undefined, hasFailed: true }, 'One moment…', words.cannotRead],
  ['they could be read before', { hasFailed: true }, 'Buy now: buy', words.cannotRead],
  ['the sale is a draft again', { isWithdrawn: true, hasFailed: true }, 'Not available', words.withdrawn],
  ['no stock, and nothing sold', { M: 'sold_out', L: 'sold_out', percentPaid: 0 }, 'Sold out', words.nothingOnSale],
  [
    "a winner's link in another browser",
    { sale: { entry: 'raffle' }, session: { state: 'signed_out' } },
    'Sign in to see your result: signIn',
    '',
  ],
  [
    'a raffle whose losers have been told, though another size is left',
    { sale: { entry: 'raffle' }, place: { state: 'waiting', isDrawn: true, lines: lines() }, room: { resultsUpTo: 9 } },
    'Not this time',
    '',
  ],
  ['just rate-limited', refused('rate_limited', 2), 'Buy now: buy', words.refusals.rate_limited],
  ['rate-limited long ago', refused('rate_limited', 20), 'Buy now: buy', ''],
  [
    'a room before its opening',
    inRoom(undefined, { sale: { entry: 'room', opensAt: at(60) } }),
    'Join the line: join',
    '',
  ],
  ['waiting', inRoom('waiting', { M: 'all_held' }), 'Waiting for your turn', ''],
  [
    'waiting, with another size picked',
    inRoom('waiting', { picked: lines(1, 'L') }),
    `${words.changeChoice}: join`,
    '',
  ],
  ['called, whatever the status says', inRoom('called', { M: 'all_held' }), 'Buy now: buy', ''],
  ['called, with another size picked', inRoom('called', { picked: lines(1, 'L') }), 'Buy Size M × 1: buy', ''],
  ['blocked', inRoom('blocked', { barredBy: 'not_eligible' }), 'Not available', words.refusals.not_eligible],
  ['blocked no longer', inRoom('waiting', refused('not_eligible', 20)), 'Waiting for your turn', ''],
  ['a missed turn', inRoom('missed'), 'Join the line again: join', ''],
])('%s', (_situation, facts, button, message) => {
  const { action, messages } = view(facts);
  expect([action && [action.label, action.does].filter(Boolean).join(': '), messages.join(' ')]).toEqual([
    button,
    message,
  ]);
});

test.each([
  ['an onlooker', signedInFor(60), false],
  ['a hold', { ...signedInFor(60), orders: [order('held')] }, true],
  ['a hold, with time to spare', { ...signedInFor(600), orders: [order('held')] }, false],
  ['a wait', inRoom('waiting', signedInFor(60)), true],
  ['an opening that the token would not reach', { ...signedInFor(300), sale: { opensAt: at(400) } }, true],
])('a sign-in is asked for before it is needed: %s', (_situation, facts, isAsked) => {
  expect(view(facts).asksToRenew).toBe(isAsked);
});

test.each([
  [2, [1], { inAll: 1 }],
  [undefined, [3], { inAll: 3 }],
  [2, [1, 1, 1], { inAll: 2, ofEach: 1 }],
  [2, [1, 1], { ofEach: 1 }],
  [1, [2, 2], { inAll: 1 }],
  [undefined, [1, 4], {}],
])("a sale's limit of %s, with items' limits of %j, is shown as %j", (limitPerBuyer, ofItems, shown) => {
  expect(limitsOf({ limitPerBuyer, items: ofItems.map((limit) => ({ limitPerBuyer: limit })) })).toEqual(shown);
});
