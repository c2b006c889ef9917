// Each control puts one fault into the built product as it is loaded. The simulator must find every one.

export const CONTROLS = {
  'no-limit': {
    file: 'orders/sql/record.js',
    from: '!transaction.isWithinLimits(',
    to: 'false && (',
    finds: 'Nobody has more than their limit',
  },
  'day-unclaimed': {
    night: 'series',
    file: 'series/daily-limit.js',
    from: 'isVoid ? 0 : claim.units',
    to: '0',
    finds: "Nobody passes the day's limit",
  },
  'draw-reversed': {
    file: 'line/draw-order.js',
    from: 'return order;',
    to: 'return order.reverse();',
    finds: 'The place decides',
  },
  'stale-plan': {
    night: 'room',
    file: 'line/sql/serve.js',
    from: 'rivals.some(',
    to: '[].some(',
    finds: 'The place decides',
  },
  'sleep-forgotten': {
    night: 'room',
    file: 'line/pace.js',
    from: 'awakeBy - now',
    to: '0',
    finds: 'A buyer who keeps the pace misses no deadline',
  },
  'turn-unlisted': {
    night: 'room',
    file: 'line/public-room.js',
    from: 'head.turnsToShow[Number(item)] ?? []',
    to: '[]',
    finds: 'A buyer who keeps the pace misses no deadline',
  },
  'believed-step': {
    file: 'platform/clock.js',
    from: '< BELIEVE_A_STEP_AFTER_MS',
    to: '< 0',
    finds: 'No hold ends before its time',
  },
  'address-kept': {
    file: 'orders/sql/personal-data.js',
    from: "{ buyer: '', contact: null,",
    to: "{ buyer: '',",
    finds: 'erase',
  },
  'alias-passes': {
    file: 'buyers/mailbox.js',
    from: "local.replace(/(?<=.)\\+.*/, '')",
    to: 'local',
    finds: 'A blocked mailbox buys nothing|erase',
  },
  'finished-early': {
    file: 'events/sql/move-from-outbox.js',
    from: 'if (moments.length > 0)',
    to: 'await finishOutbox(store, copies.consumer, keys); if (moments.length > 0)',
    finds: 'Everything comes to rest',
  },
  'unlisted-refunds': {
    file: 'payments/errands.js',
    from: 'await provider.listRefunds(payment, known, pace)',
    to: '[]',
    finds: 'No refund is made twice|Everything comes to rest',
  },
  'unclosed-hold': {
    file: 'orders/sql/settle.js',
    from: 'now - LONGEST_CLOSING_MS',
    to: 'now',
    finds: 'No order expires while it can be paid',
  },
  'door-ajar': {
    night: 'site',
    file: 'line/sql/door.js',
    from: 'if (door.bucket < 1)',
    to: 'if (false)',
    finds: 'twice the rate',
  },
  'units-not-returned': {
    night: 'woocommerce',
    file: 'shops/stock.js',
    from: 'await returnUnits(shop, each)',
    to: 'undefined',
    finds: "shop's count|would ship",
  },
  'one-stops-all': {
    file: 'messages/sender.js',
    from: "if (outcome === 'away')",
    to: "if (outcome !== 'sent')",
    finds: 'Everything comes to rest',
  },
};

let control;

export function initialize(name) {
  control = CONTROLS[name];
}

/** This is a hook of Node's module loader. */
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  if (!url.endsWith(`/dist/${control.file}`)) return loaded;
  const source = String(loaded.source);
  if (!source.includes(control.from)) throw new Error(`${control.file} no longer has "${control.from}".`);
  return { ...loaded, source: source.replace(control.from, control.to) };
}
