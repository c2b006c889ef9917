import { playFaults } from '../faults.js';
import { setStage } from '../night.js';
import { edgeOf } from '../page.js';
import * as request from '../requests.js';
import { OPENS_AFTER_MS } from '../sales.js';
import { RoomChecker } from './checker.js';
import { playOperator } from './operator.js';
import { peopleOfTheRoom, playPerson } from './people.js';

const DRAIN_WITHIN_MS = 1_800_000;
/** Mail, events and payments have the other night. */
const JOBS = ['expiry', 'room caller'];

function roomOf(world) {
  const chance = world.chanceOf('room');
  const item = (sku, stock) => ({ sku, name: sku, price: '10.00', stock, limitPerBuyer: 4 });
  return {
    name: 'room',
    opensAt: new Date(world.now + OPENS_AFTER_MS).toISOString(),
    closesAt: new Date(world.now + 86_400_000).toISOString(),
    currency: 'EUR',
    entry: 'room',
    challenge: 'never',
    holdSeconds: chance.pick([20, 100]),
    maxItemsPerOrder: 2,
    room: {
      admitPerSecond: chance.pick([1, 100]),
      turnSeconds: chance.pick([15, 30]),
      pollsPerSecond: chance.pick([1, 3, 5000]),
    },
    items: [item('mug', 1 + chance.upTo(3)), item('cap', 1 + chance.upTo(2)), item('pin', chance.upTo(12))],
  };
}

/** Lists what has not come to rest: a unit that someone waits for, or an open page that differs from the ledger. */
function unfinishedIn({ checker, people }) {
  const untrue = people.filter((person) => {
    const { state } = checker.entryOf(person) ?? {};
    const { isOpen, waiter } = person.page;
    return isOpen && (waiter.view?.state !== state || state === 'called');
  });
  return [
    ...checker.servable().map(({ person }) => `${person.name} could be served.`),
    ...untrue.map((person) => `${person.name} is ${checker.entryOf(person)?.state}, and reads ${person.page.state}.`),
  ];
}

/** Plays one night in a room, and gives the digest of its history. It rejects if a promise is broken. */
export async function playRoom(seed, onNote) {
  const stage = setStage(seed, onNote);
  const { world } = stage;
  const night = {
    ...stage,
    document: roomOf(world),
    edge: edgeOf(world, 'room', world.chanceOf('crowd').happens(0.7)),
  };
  world.runsJob = (name) => JOBS.includes(name);
  night.people = peopleOfTheRoom(night);
  night.checker = new RoomChecker(night);

  await world.play(async () => {
    await world.insist(request.saveSale('room', night.document));
    for (const person of night.people) void world.spawn(() => playPerson(night, person));
    await Promise.all([
      playFaults(night, [['restart', 'passingStep', 'lastingStep', 'database']]),
      playOperator(night),
    ]);

    world.note('the faults have stopped');
    await world.insist(
      request.saveSale('room', { ...night.document, opensAt: new Date(world.now - 1000).toISOString() }),
    );
    const isAtRest = () => unfinishedIn(night).length === 0;
    world.check(await world.until(isAtRest, DRAIN_WITHIN_MS, 5000), 'Everything comes to rest.', unfinishedIn(night));
    const { problems } = await world.insist(request.audit('room'));
    world.check(problems.length === 0, 'The audit balances.', problems);
  });
  return world.digest;
}
