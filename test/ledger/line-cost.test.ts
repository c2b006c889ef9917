import { expect, test } from 'vitest';
import { chooseTurns } from '../../src/line/choosing.ts';
import { callerJob } from '../../src/line/jobs.ts';
import { LineCopies } from '../../src/line/line-copies.ts';
import { planLine } from '../../src/line/plan.ts';
import { Catalog } from '../../src/sales/catalog.ts';
import { clockAt } from '../support/clocks.js';
import { itemOf, termsOf, useLedger } from '../support/ledger.js';

const { ledger } = await useLedger();
const TERMS = termsOf({ entry: 'room', room: { admitPerSecond: 100, turnSeconds: 90, pollsPerSecond: 5000 } });

test('of 70 rooms, only the busy one is read', async () => {
  const clock = clockAt(() => 1_000_000);
  for (let room = 0; room < 70; room++) {
    await ledger.saveSale(`room-${room}`, TERMS, [itemOf(0, 5)], clock.now());
    await ledger.openLine(`room-${room}`, clock.now());
  }
  const read = new Set();
  const readLineChanges = (id, revision) => read.add(id) && ledger.readLineChanges(id, revision);
  const copies = new LineCopies({ readLineChanges }, clock);
  const [membership, lists] = [{ service: () => 'serving' }, { check() {}, editionFor: () => '' }];
  const parts = { queries: ledger, copies, membership, lists, clock };
  const job = callerJob(parts, { catalog: new Catalog(ledger, undefined, clock) });
  for (let tick = 0; tick < 3; tick++) await job.run();

  read.clear();
  await ledger.visitLine('room-7', [{ kind: 'enter', buyer: 'ann', choice: '0x1' }], clock.now());
  await job.run();
  expect([...read]).toEqual(['room-7']);
});

test('a long line is walked only until the units that it wants are given out', () => {
  let walked = 0;
  function* waiters() {
    while (walked < 200_000)
      yield { entry: ++walked, place: walked, lines: [{ item: 0, quantity: 1 }], state: 'waiting' };
  }
  const { calls, spare } = chooseTurns({ free: [5, 9], wanted: { 0: 200_000 } }, waiters(), 500);
  expect([calls.length, spare, walked]).toEqual([5, { 1: 9 }, 6]);
});

test('a batch stores new entries and changed ones together', async () => {
  await ledger.saveSale('mixed', TERMS, [itemOf(0, 5), itemOf(1, 5)], 1);
  const visit = (kind, buyer, choice) => ({ kind, buyer, choice, country: null, contact: null, network: null });
  await ledger.visitLine('mixed', [visit('enter', 'ann', '0x1')], 1);
  await ledger.visitLine('mixed', [visit('enter', 'bob', '0x1'), visit('choose', 'ann', '1x1')], 2);
  const entries = await ledger.readEntries('mixed', [1, 2]);
  expect(entries.sort((a, b) => a.entry - b.entry)).toMatchObject([
    { buyer: 'ann', choice: '1x1', state: 'waiting', latePlace: 1 },
    { buyer: 'bob', choice: '0x1', state: 'waiting', latePlace: 2 },
  ]);
});

test('a plan gives no turn past an entry that has chosen the same since', async () => {
  await ledger.saveSale('race', TERMS, [itemOf(0, 1), itemOf(1, 0)], 1);
  const visit = (kind, buyer, choice) => ({ kind, buyer, choice, country: null, contact: null, network: null });
  await ledger.visitLine('race', [visit('enter', 'ann', '1x1'), visit('enter', 'bob', '0x1')], 1);
  const copies = new LineCopies(
    ledger,
    clockAt(() => 1),
  );
  const plan = async () => planLine(await ledger.readSale('race'), await copies.latest('race'), true, 10, 1);
  const stale = await plan();
  await ledger.visitLine('race', [visit('choose', 'ann', '0x1')], 1);
  expect([stale.calls[0].place, (await ledger.serveLine('race', stale, 1, 1)).turnsGiven]).toEqual([2, 0]);
  await ledger.serveLine('race', await plan(), 1, 1);
  expect(await ledger.readEntries('race', [1])).toMatchObject([{ state: 'called' }]);
});
