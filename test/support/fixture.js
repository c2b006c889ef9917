import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { cli } from './flashgate.js';

/** What the fixtures hold, which every later version must still find and build on. */
export async function expectFixtureOpened(flashgate) {
  const sale = flashgate.handleOf('fixture');
  expect(await sale.counts()).toMatchObject([{ sku: '007', stock: 5, available: 4, held: 0, sold: 1 }]);
  const repeat = await sale.buy('张三', { sku: '007', key: 'first' });
  expect([repeat.status, repeat.body]).toMatchObject([
    200,
    { state: 'paid', total: '19.90', paymentReference: 'bank-1' },
  ]);
  expect((await flashgate.admin('GET', `/orders/${repeat.body.id}/history`)).body.history).toHaveLength(2);
  expect(await sale.ordersOf('bob')).toMatchObject([{ state: 'cancelled' }]);
  expect((await sale.buy('scalper', { sku: '007' })).body.code).toBe('not_eligible');
  expect((await flashgate.admin('GET', '/rules')).body.rules).toMatchObject([{ name: 'fixture', limit: 500 }]);
  expect((await flashgate.admin('GET', '/deliveries')).body.deliveries).toHaveLength(4);
  expect((await flashgate.admin('GET', '/actions')).body.actions.at(-1).request).toBe('PUT /v1/admin/rules');
  const session = await flashgate.call('POST', `${sale.path}/sessions`, {
    json: { name: 'fan', password: 'correct horse' },
  });
  expect(session).toMatchObject({ status: 201 });
  expect((await sale.win('', { sku: '007', bearer: session.body.token })).buyer).toBe('flashgate-account:fan');
}

export const OLD_ROOMS = 'test/fixtures/format-4/rooms';

/** Version 0.1.0 stored two rooms. In one, place 1 had paid for a unit and place 2 was in its turn for the other. */
export async function expectOldRoomsOpened(flashgate, profile) {
  const { places, drawHash, undrawnHash } = JSON.parse(readFileSync(`${OLD_ROOMS}/expected.json`, 'utf8'))[profile];
  const [drawn, undrawn] = ['drawn', 'undrawn'].map((id) => flashgate.handleOf(id));
  const buyers = Object.keys(places).sort((a, b) => places[a] - places[b]);
  expect(await drawn.calledAmong(buyers)).toEqual([buyers[1]]);
  const views = await Promise.all(buyers.map((buyer) => drawn.placeOf(buyer)));
  expect(views.map(({ place }) => place)).toEqual(buyers.map((buyer) => places[buyer]));
  expect(views.map(({ state }) => state)).toEqual(['done', 'called', ...Array(10).fill('waiting')]);
  expect((await drawn.buyInTurn(buyers[1])).body.state).toBe('held');
  expect((await drawn.join('newcomer')).body.place).toBe(13);
  const check = await cli(['verify-draw', 'drawn', '--url', flashgate.urls[0], '--hash', drawHash]);
  expect(check.output).toContain('all 9 places follow');

  expect((await undrawn.status()).room).toMatchObject({ waiting: 3, drawHash: undrawnHash, drawKey: null });
  expect(await undrawn.placeOf('bob')).toMatchObject({ state: 'waiting', place: null });
}

export const ROOMS_OF_FORMAT_10 = 'test/fixtures/format-10/rooms';

/** In the room `open`, place 1 had not seen its turn, 2 had paid, 3 and 4 were in their turns, and so was an entry without a choice. */
export async function expectRoomsOfFormat10Opened(flashgate) {
  const { places, drawHash, undrawnHash } = JSON.parse(readFileSync(`${ROOMS_OF_FORMAT_10}/expected.json`, 'utf8'));
  const [open, single, undrawn] = ['open', 'single', 'undrawn'].map((id) => flashgate.handleOf(id));
  const buyers = Object.keys(places).sort((a, b) => places[a] - places[b]);
  const views = await Promise.all(buyers.map((buyer) => open.placeOf(buyer)));
  expect(views.map(({ place }) => place)).toEqual(buyers.map((buyer) => places[buyer]));
  expect(views.map(({ state }) => state)).toEqual(['waiting', 'done', 'called', 'called', ...Array(5).fill('waiting')]);
  expect((await open.buyInTurn(buyers[2], { sku: 'm' })).body.state).toBe('held');
  await open.leave(buyers[3]);
  expect(await open.calledAmong(buyers)).toEqual([buyers[0]]);
  expect((await open.choose('undecided', [{ sku: 'l' }])).body.place).toBe(9);
  await open.calledAmong(['undecided']);
  expect(await open.counts()).toMatchObject([{ setAside: 1, held: 1, sold: 1 }, { setAside: 1 }]);
  expect((await cli(['verify-draw', 'open', '--url', flashgate.urls[0], '--hash', drawHash])).code).toBe(0);

  await flashgate.cancel((await single.buyInTurn('ann')).body);
  await single.calledAmong(['bob']);

  expect((await undrawn.status()).room).toMatchObject({ waiting: 3, drawHash: undrawnHash, drawKey: null });
  const { paused: _paused, ...stored } = (await flashgate.admin('GET', '/sales/undrawn')).body;
  await undrawn.save({ ...stored, opensAt: new Date().toISOString() });
  expect((await undrawn.calledAmong(['ann', 'bob', 'undecided'], 2)).sort()).toEqual(['ann', 'bob']);
}
