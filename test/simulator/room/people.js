import { Page } from '../page.js';
import * as request from '../requests.js';
import { OPEN_FOR_MS, OPENS_AFTER_MS } from '../sales.js';

const PEOPLE = 70;
const END_MS = OPENS_AFTER_MS + OPEN_FOR_MS;

function chooseLines(chance) {
  const [mug, cap, pin] = ['mug', 'cap', 'pin'].map((sku) => ({ sku, quantity: 1 }));
  return chance.pick([[mug], [mug], [mug], [mug], [{ ...mug, quantity: 2 }], [cap], [mug, cap], [cap, pin], [pin]]);
}

/** Buys in the turn, and sometimes reaches for more. The order is paid, cancelled, forgotten or paid late. */
async function buy({ world }, person, lines) {
  const { chance } = person;
  const { pass } = await world.insist(request.pass(person, 'room'));
  if (!pass) return;
  const purchase = (wanted) =>
    world.insist(request.buy({ ...person, token: pass }, 'room', { key: chance.hex(4), lines: wanted }));
  const order = await purchase(lines);
  if (chance.happens(0.3)) await purchase(chooseLines(chance));
  const plan = chance.pick(['pay', 'cancel', 'forget', 'forget', 'pay late']);
  if (!order.id || plan === 'forget') return;
  await world.sleep(
    plan === 'pay late' ? Date.parse(order.expiresAt) - world.now + chance.upTo(3000) : chance.upTo(20_000),
  );
  await world.insist(
    request.settle(order, 'shop', plan === 'cancel' ? { kind: 'cancel' } : { kind: 'pay', reference: order.id }),
  );
}

/** Keeps the page open, and acts on each turn that it shows. */
async function wait(night, person) {
  const { world } = night;
  const { chance, page } = person;
  void world.spawn(() => page.run());
  while (page.isOpen && world.elapsed < END_MS) {
    await world.sleep(3000 + chance.upTo(6000));
    if (page.state === 'called' && !page.isHidden) {
      const deed = chance.pick(['buy', 'buy', 'buy', 'buy', 'change', 'dither']);
      if (deed === 'buy') await buy(night, person, page.waiter.view.lines);
      if (deed === 'change') await page.join(chooseLines(chance));
      if (deed === 'dither') await world.sleep(40_000);
    } else if (page.state !== 'called' && chance.happens(0.02)) await page.join(chooseLines(chance));
  }
}

/** Each is a way to spend the night after joining. */
const HABITS = {
  steady: wait,

  slow(night, person) {
    person.isSlow = true;
    person.page.longestTripMs = 4000;
    return wait(night, person);
  },

  async hidden({ world }, person) {
    const { page } = person;
    person.hiddenUntil = END_MS;
    page.isHidden = true;
    void world.spawn(() => page.run());
    await world.sleep(END_MS - world.elapsed);
    page.isHidden = false;
  },

  async sleepy(night, person) {
    const { chance, page } = person;
    const waiting = wait(night, person);
    await night.world.sleep(chance.upTo(150_000));
    person.hasBrokenPace = true;
    await page.sleepFor(chance.upTo(100_000));
    await waiting;
  },

  async leaving(night, person) {
    const waiting = wait(night, person);
    await night.world.sleep(person.chance.upTo(120_000));
    person.hasBrokenPace = true;
    person.page.isOpen = false;
    await waiting;
  },

  gone(_night, person) {
    person.hasBrokenPace = true;
    person.page.isOpen = false;
  },

  /** This is a program that follows the three steps of the guide from before rounds and tickets. */
  async oldProgram(night, person) {
    const { world, edge } = night;
    let view = person.page.waiter.view;
    person.page.isOpen = false;
    while (view && view.state !== 'done') {
      await world.sleep(2000 + person.chance.upTo(600));
      const room = (await edge())?.room;
      const isAsked = view.lines.every(({ sku }) =>
        room?.rollCall.some((call) => call.sku === sku && view.place <= call.upTo),
      );
      const seen = room?.drawKey && (isAsked || view.place === null) && (await world.ask(request.look(person, 'room')));
      if (seen?.state) view = seen;
      if (seen?.state === 'called') await buy(night, person, view.lines);
    }
    person.hasBrokenPace = true;
  },

  /** Answers whenever that takes no turn up, so as to keep units from everyone. */
  async hoarder({ world, checker }, person) {
    HABITS.gone(undefined, person);
    for (; world.elapsed < END_MS; await world.sleep(3000))
      if (checker.entryOf(person)?.state === 'away') await world.ask(request.look(person, 'room'));
  },

  /** Changes the choice, leaves and joins again in bursts, so as to slip between a plan and its transaction. */
  async restless({ world }, person) {
    const { chance } = person;
    HABITS.gone(undefined, person);
    person.isRejoining = true;
    for (; world.elapsed < END_MS; await world.sleep(chance.upTo(chance.pick([300, 300, 300, 10_000]))))
      await world.ask(
        chance.happens(0.01) ? request.leave(person, 'room') : request.join(person, 'room', chooseLines(chance)),
      );
  },
};

export function peopleOfTheRoom({ world, edge }) {
  const goneOutOfTen = world.chanceOf('absence').pick([1, 3, 8]);
  const others = [
    'steady',
    'steady',
    'steady',
    'slow',
    'slow',
    'sleepy',
    'leaving',
    'leaving',
    'leaving',
    'hidden',
    'oldProgram',
    'hoarder',
  ];
  return Array.from({ length: PEOPLE }, (_person, index) => {
    const [name, chance] = [`person-${index}`, world.chanceOf(`person ${index}`)];
    const habit = index === 0 ? 'restless' : chance.upTo(9) < goneOutOfTen ? 'gone' : chance.pick(others);
    const who = { token: request.shopTokenOf(name), network: `198.51.${index}.1` };
    return {
      ...who,
      name,
      chance,
      habit,
      turnsEnded: 0,
      blockedUntil: -Infinity,
      page: new Page(world, edge, who, 'room'),
    };
  });
}

export async function playPerson(night, person) {
  const { world } = night;
  const { chance, page } = person;
  await world.sleep(chance.upTo(chance.happens(0.8) ? OPENS_AFTER_MS : END_MS - 60_000));
  for (let tries = 0; tries < 20 && !page.state; tries++)
    if ((await page.join(chooseLines(chance))).code) await world.sleep(1000);
  world.note(person.name, 'is', person.habit);
  await HABITS[person.habit](night, person);
}
