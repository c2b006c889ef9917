import { BLOCK_LIST } from '../../dist/admission/lists/lists.js';
import { spellingOf } from './buyers.js';
import * as request from './requests.js';
import { OPEN_FOR_MS, OPENS_AFTER_MS } from './sales.js';

/** Each is one thing that someone does in the console during a sale. */
const DEEDS = {
  async pause({ world }, chance) {
    const saleId = chance.pick(['shop', 'own', 'raffle']);
    await world.insist((app) => app.sales.editor.setPaused(saleId, true));
    await world.sleep(chance.upTo(15_000));
    await world.insist((app) => app.sales.editor.setPaused(saleId, false));
  },

  async edit({ world, sales }, chance) {
    const saleId = chance.pick(['shop', 'own', 'raffle']);
    const document = structuredClone(sales[saleId]);
    Object.assign(
      chance.pick(document.items),
      chance.pick([{ stock: chance.upTo(8) }, { price: `${5 + chance.upTo(10)}.00` }]),
    );
    if (!(await world.insist(request.saveSale(saleId, document))).code) sales[saleId] = document;
  },

  async block({ world, people, checker }, chance) {
    const person = chance.pick(people);
    await world.insist((app) => app.admission.lists.addEntry(BLOCK_LIST, spellingOf(person, chance)));
    checker.noteBlocked(person);
    await world.sleep(chance.upTo(40_000));
    if (chance.happens(0.5)) return;
    checker.noteUnblocked(person);
    await world.insist((app) => app.admission.lists.removeEntry(BLOCK_LIST, spellingOf(person, chance)));
  },

  async cancel({ world, orders }, chance) {
    const order = chance.pick(orders);
    if (order) await world.insist(request.settle(order, 'operator', { kind: 'cancel', refund: chance.happens(0.7) }));
  },

  async ship({ world, orders }, chance) {
    const order = chance.pick(orders);
    const answer =
      order && (await world.insist(request.settle(order, 'operator', { kind: 'ship', shipment: { carrier: 'Post' } })));
    world.check(
      !answer?.state || (answer.state === 'paid' && answer.shipment),
      'Only a paid order is shipped.',
      answer,
    );
  },

  erase: (night, chance) => erase(night, chance.pick(night.people), chance),
};

/** A person who has left asks to be erased, and gives some spelling of their address. Returns false if it is too early. */
export async function erase({ world, checker }, person, chance) {
  if (!person.hasLeft) return false;
  person.mayBeErased = true;
  const answer = await world.insist((app) => app.privacy.people.erase(spellingOf(person, chance)));
  world.note('erases', person.name, answer);
  if (answer.code === 'wrong_state') return false;
  checker.noteErased(person);
  return true;
}

export async function playOperator(night) {
  const { world } = night;
  const chance = world.chanceOf('operator');
  while (world.elapsed < OPENS_AFTER_MS + OPEN_FOR_MS) {
    await world.sleep(chance.upTo(25_000));
    const deed = chance.pick(Object.keys(DEEDS));
    world.note('the operator:', deed);
    await DEEDS[deed](night, chance);
  }
}
