import { BLOCK_LIST } from '../../../dist/admission/lists/lists.js';
import * as request from '../requests.js';
import { OPEN_FOR_MS, OPENS_AFTER_MS } from '../sales.js';

async function edit(night, fields) {
  const document = { ...night.document, ...fields };
  if (!(await night.world.insist(request.saveSale('room', document))).code) night.document = document;
}

const DEEDS = {
  async pause({ world }, chance) {
    await world.insist((app) => app.sales.editor.setPaused('room', true));
    await world.sleep(chance.upTo(30_000));
    await world.insist((app) => app.sales.editor.setPaused('room', false));
  },

  restock(night, chance) {
    const items = structuredClone(night.document.items);
    chance.pick(items).stock += chance.pick([-1, 1, 1, 2]);
    return edit(night, { items });
  },

  moveOpening: (night, chance) =>
    edit(night, { opensAt: new Date(night.world.now + chance.pick([-1000, 20_000])).toISOString() }),

  changePace: (night, chance) =>
    edit(night, { room: { ...night.document.room, pollsPerSecond: chance.pick([1, 3, 5000]) } }),

  async closeAndReopen(night, chance) {
    const { world, document } = night;
    night.closedUntil = Infinity;
    await edit(night, { closesAt: new Date(world.now).toISOString() });
    await world.sleep(chance.upTo(30_000));
    await edit(night, { closesAt: document.closesAt });
    night.closedUntil = world.elapsed;
  },

  async block({ world, checker }, chance) {
    const { person } = chance.pick(checker.entries.slice(0, 15)) ?? {};
    if (!person) return;
    person.blockedUntil = Infinity;
    await world.insist((app) => app.admission.lists.addEntry(BLOCK_LIST, person.name));
    await world.sleep(chance.upTo(30_000));
    await world.insist((app) => app.admission.lists.removeEntry(BLOCK_LIST, person.name));
    person.blockedUntil = world.elapsed;
  },

  async exclude({ world }, chance) {
    const numbers = [1, 2, 3, 4].filter(() => chance.happens(0.6));
    await world.insist((app) =>
      app.database.main.line.setExcluded('room', numbers, chance.happens(0.6), app.clock.now()),
    );
  },

  async overload({ world }, chance) {
    world.isOverloaded = true;
    await world.sleep(chance.upTo(30_000));
    world.isOverloaded = false;
  },
};

export async function playOperator(night) {
  const { world } = night;
  const chance = world.chanceOf('operator');
  for (
    await world.sleep(15_000);
    world.elapsed < OPENS_AFTER_MS + OPEN_FOR_MS;
    await world.sleep(chance.upTo(25_000))
  ) {
    const deed = chance.pick([...Object.keys(DEEDS), 'restock', 'restock']);
    world.note('the operator:', deed);
    await DEEDS[deed](night, chance);
  }
}
