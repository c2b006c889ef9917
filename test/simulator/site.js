// This night is a site's queue, with visitors who stay, leave or sleep, and an operator who pauses and changes the rate.

import { FlashgateError } from '../../dist/client/http.js';
import { Visitor } from '../../dist/client/visitor.js';
import { watch } from '../../dist/client/watch.js';
import { isRefusal } from '../../dist/contract/refusals.js';
import { ticketOf } from '../../dist/line/draw.js';
import * as request from './requests.js';
import { World } from './world.js';

const [ID, MINUTE] = ['launch', 60_000];

async function playVisitor(world, night, number) {
  const chance = world.chanceOf(`visitor ${number}`);
  const who = { token: `visitor_${chance.hex(16)}`, network: `203.0.113.${number}` };
  const habit = chance.pick(['stays', 'naps', 'leaves', 'naps', night.hasSleepers ? 'sleeps' : 'leaves']);
  async function ask(work) {
    const answer = await world.ask(work);
    if (isRefusal(answer)) throw new FlashgateError(answer.code, '');
    return answer;
  }
  const visitor = new Visitor({
    join: () => ask(request.join(who, ID)),
    readPlace: () => ask(request.look(who, ID)),
    redeem: () => ask(request.passDoor(who, ID)).then(() => ({ url: 'in' })),
    workOutTicket: async (key, entrant) => ticketOf(key, entrant),
  });
  await world.sleep(chance.upTo(40_000));
  let napMs = { naps: night.napsEndAt - world.elapsed, sleeps: 13 * MINUTE }[habit] ?? 0;
  for await (const _status of watch({
    poll: () => ask(request.status(ID)).catch(() => undefined),
    sleep: (ms) => world.sleep(ms + chance.upTo(ms / 3)).then(() => true),
    waiter: () => visitor,
  })) {
    if (visitor.url || (visitor.view && habit === 'leaves')) break;
    if (!visitor.view) continue;
    await world.sleep(napMs);
    napMs = 0;
  }
  world.note(`visitor ${number}`, habit, visitor.url ?? 'gone');
  world.check(!visitor.hasLapsed || habit === 'sleeps', 'A place stays good for ten minutes.', number);
}

/** Reads who has gone in from the rows, after every commit. */
async function checkDoor(world, night) {
  const [{ line } = {}] = await world.database.rows('SELECT line FROM sales');
  const { door, drawKey } = JSON.parse(line ?? '{}');
  if (!door || door.letIn === night.letIn) return;
  night.letIn = door.letIn;
  const done = await world.database.rows("SELECT entrant, latePlace, answeredAt FROM entries WHERE state = 'done'");
  const isReached = ({ entrant, latePlace }) =>
    latePlace ? latePlace <= door.upTo : ticketOf(drawKey, entrant) <= (door.upToTicket ?? '');
  world.check(done.every(isReached), 'Nobody goes in before their place is reached.', door);
  world.check(done.length === door.letIn, 'A place is redeemed once.', door);
  const lately = done.filter(({ answeredAt }) => world.now - answeredAt < 10_000);
  world.check(lately.length <= night.rate / 3, 'No ten seconds get more than twice the rate.', lately.length);
}

export async function playSite(seed, onNote) {
  const world = new World(seed, onNote);
  const chance = world.chanceOf('site');
  const night = {
    rate: chance.pick([15, 60]),
    hasSleepers: seed % 10 === 0,
    napsEndAt: 60_000 + chance.upTo(MINUTE),
    letIn: 0,
  };
  world.runsJob = (name) => name === 'room caller';
  world.database.afterCommit = () => checkDoor(world, night);
  const document = {
    name: 'Launch',
    origins: ['https://shop.invalid'],
    opensAt: new Date(world.now + 30_000).toISOString(),
    closesAt: new Date(world.now + 600 * MINUTE).toISOString(),
    admitPerMinute: night.rate,
    challenge: 'never',
  };

  async function operate() {
    await world.sleep(30_000 + chance.upTo(10_000));
    await world.insist((app) => app.sales.editor.setPaused(ID, true));
    await world.sleep(chance.upTo(20_000));
    await world.insist((app) => app.sales.editor.setPaused(ID, false));
    world.transactionsToLive = chance.upTo(40);
    if (!(await world.until(() => !world.app, 10_000, 500))) world.kill();
    await world.sleep(chance.upTo(10_000));
    await world.start();
    night.rate *= 2;
    await world.insist((app) => app.sites.sites.change(ID, () => ({ admitPerMinute: night.rate })));
  }

  await world.play(async () => {
    await world.insist((app) => app.sites.sites.save(ID, document));
    let isOver = false;
    const visitors = Array.from({ length: 30 }, (_visitor, number) =>
      world.spawn(() => playVisitor(world, night, number)),
    );
    void Promise.all([...visitors, world.spawn(operate)]).then(() => (isOver = true));
    world.check(
      await world.until(() => isOver, (night.hasSleepers ? 17 : 5) * MINUTE, 1000),
      'Everyone who waits goes in.',
    );
  });
  return world.digest;
}
