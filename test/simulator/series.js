// This night is four days of a series in Berlin, over a change of the clocks. The node runs only for some minutes at a time.

import { readSeries } from '../../dist/series/timetable.js';
import * as request from './requests.js';
import { World } from './world.js';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const DAYS = 4;
const BUYERS = 3;
/** The clocks change on the third day at 01:00 UTC. That skips 02:30 in spring, and shows it twice in autumn. */
const SEASONS = [
  { firstDay: '2030-03-29', hoursAhead: [1, 2] },
  { firstDay: '2030-10-25', hoursAhead: [2, 1] },
];
const TIMES = ['02:30', '10:00', '10:01'];

function slotsOf({ firstDay, hoursAhead: [before, after] }) {
  return Array.from({ length: DAYS + 1 }, (_day, index) => Date.parse(firstDay) + index * DAY).flatMap(
    (midnight, index) =>
      TIMES.map((time) => {
        const day = new Date(midnight).toISOString().slice(0, 10);
        const offset = index < 2 || (index === 2 && time === '02:30') ? before : after;
        return {
          id: `daily-${day.replaceAll('-', '')}-${time.replace(':', '')}`,
          day,
          time,
          opensAt: Date.parse(`${day}T${time}Z`) - offset * HOUR,
        };
      }),
  );
}

async function checkLimit(world, limit) {
  const rows = await world.database.rows(`SELECT substr(sales.id, 1, 14) AS day, buyer, sum(quantity) AS units
    FROM orders JOIN sales USING (saleKey) WHERE state IN ('held', 'paid') GROUP BY 1, 2`);
  world.check(
    rows.every(({ units }) => units <= limit),
    "Nobody passes the day's limit.",
    rows,
  );
}

async function playBuyer(world, { id }, name, entry, chance) {
  const who = { token: request.shopTokenOf(name) };
  for (let tries = 2; tries > 0; tries--) {
    await world.sleep(chance.upTo(chance.pick([1, 30_000])));
    const purchase = { key: chance.hex(4), lines: [{ sku: 'cup', quantity: 1 + chance.upTo(1) }] };
    const asks =
      entry === 'raffle' ? [request.join(who, id, purchase.lines)] : [1, 2].map(() => request.buy(who, id, purchase));
    const answers = await Promise.all(asks.map((ask) => world.insist(ask)));
    world.note(
      name,
      id,
      answers.map(({ code, state }) => code ?? state),
    );
    const [order] = await world.insist(request.ordersOf(who, id));
    if (!order) continue;
    await world.sleep(chance.pick([0, 25_000]));
    await world.insist(
      request.settle(
        order,
        'shop',
        chance.pick([{ kind: 'cancel' }, { kind: 'pay', reference: order.id }, { kind: 'pay', reference: order.id }]),
      ),
    );
  }
}

async function restart(world, chance) {
  world.transactionsToLive = chance.upTo(40);
  if (!(await world.until(() => !world.app, 20_000, 500))) world.kill();
  await world.start();
}

export async function playSeries(seed, onNote) {
  const season = SEASONS[seed % 2];
  const world = new World(seed, onNote, Date.parse(season.firstDay) - 3 * HOUR);
  const chance = world.chanceOf('series');
  const [slots, limitPerDay, entry] = [
    slotsOf(season),
    1 + chance.upTo(1),
    chance.pick(['direct', 'direct', 'raffle']),
  ];
  const sale = {
    name: 'Daily',
    currency: 'EUR',
    entry,
    challenge: 'never',
    holdSeconds: 20,
    items: [{ sku: 'cup', name: 'Cup', price: '1', stock: 4, limitPerBuyer: 2 }],
  };
  const series = readSeries('daily', { sale, times: TIMES, timeZone: 'Europe/Berlin', minutes: 5, limitPerDay });
  world.runsJob = (name) => ['series', 'expiry', 'room caller'].includes(name);
  world.database.afterCommit = () => checkLimit(world, limitPerDay);

  await world.play(async () => {
    await world.insist((app) => app.database.main.series.saveSeries(series));
    await restart(world, chance);
    await world.sleep(MINUTE);
    const busyDay = 1 + chance.upTo(DAYS - 2);
    for (const [index, { day, opensAt }] of slots
      .filter(({ time }) => time === '10:01')
      .slice(0, DAYS)
      .entries()) {
      world.kill();
      await world.sleep(opensAt - MINUTE - world.now);
      await world.start();
      await restart(world, chance);
      await world.sleep(opensAt + 1000 - world.now);
      const open = index === busyDay ? slots.filter((slot) => slot.day === day && slot.time !== '02:30') : [];
      const buyers = open.flatMap((slot) =>
        Array.from({ length: BUYERS }, (_buyer, number) =>
          playBuyer(world, slot, `buyer${number}`, entry, world.chanceOf(`${slot.id} ${number}`)),
        ),
      );
      await Promise.all([...buyers, restart(world, chance)]);
      await world.sleep(MINUTE);
    }
    const stored = await world.database.rows(
      "SELECT id, terms ->> 'opensAt' AS opensAt, terms ->> 'archived' AS archived FROM sales ORDER BY id",
    );
    const expected = slots.map(({ id, opensAt }) => ({ id, opensAt }));
    world.check(
      JSON.stringify(stored.map(({ id, opensAt }) => ({ id, opensAt }))) === JSON.stringify(expected),
      'No slot is doubled, missing or at the wrong time.',
      stored,
    );
    world.check(
      stored.every(({ opensAt, archived }) =>
        archived ? world.now - opensAt > DAY : world.now - opensAt < DAY + HOUR,
      ),
      'Old slots are archived.',
      stored,
    );
    world.check((await world.database.rows('SELECT seq FROM orders')).length > 0, 'Someone buys.');
  });
  return world.digest;
}
