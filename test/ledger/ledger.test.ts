import { expect, test } from 'vitest';
import { saleKeyOf } from '../../src/sales/sale-key.ts';
import { itemOf, purchaseOf, termsOf, useLedger } from '../support/ledger.js';

const { ledger, db } = await useLedger();
const outboxOf = async (sale, consumer) =>
  (await ledger.readOutbox(consumer, 1000)).filter((entry) => entry.sale.id === sale);

test('the outbox keeps each order as it was, for each consumer apart', async () => {
  await ledger.saveSale('events', termsOf(), [itemOf(0, 5)], 0);
  const purchase = purchaseOf('events', 'ann');
  await ledger.record('events', [purchase], 1000, 'return');
  const payment = { ...purchase, kind: 'pay', reference: 'p', actor: 'shop' };
  await ledger.settle('events', [payment, payment], 2000);

  const entries = await outboxOf('events', 'webhook');
  expect(entries.flatMap((entry) => entry.changes.map(({ order }) => order))).toMatchObject([
    { state: 'held', version: 1, paymentReference: null },
    { state: 'paid', version: 2, paymentReference: 'p' },
  ]);
  await ledger.finishOutbox('webhook', entries);
  expect(await outboxOf('events', 'webhook')).toEqual([]);
  expect(await outboxOf('events', 'gate')).not.toEqual([]);
});

test('a batch that fails leaves no order, no count and no event', async () => {
  await ledger.saveSale('rollback', termsOf(), [itemOf(0, 5)], 0);
  const batch = [purchaseOf('rollback', 'ann'), purchaseOf('rollback', 'bob', { quantity: 0 })];
  await expect(ledger.record('rollback', batch, 1, 'return')).rejects.toThrow(/constraint/i);
  expect(await ledger.tally('rollback')).toMatchObject({ revision: 1, items: [{ held: 0 }], problems: [] });
  expect(await outboxOf('rollback', 'webhook')).toEqual([]);
});

test('a batch that fails beside others takes none of them with it', async () => {
  const sales = ['before', 'failing', 'after'];
  for (const sale of sales) await ledger.saveSale(sale, termsOf(), [itemOf(0, 5)], 0);
  const batchOf = (sale) => [
    purchaseOf(sale, 'ann'),
    purchaseOf(sale, 'bob', { quantity: sale === 'failing' ? 0 : 1 }),
  ];
  const results = await Promise.allSettled(sales.map((sale) => ledger.record(sale, batchOf(sale), 1, 'return')));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await Promise.all(sales.map((sale) => ledger.tally(sale)))).toMatchObject(
    [2, 0, 2].map((held) => ({ items: [{ held }], problems: [] })),
  );
});

test('a refused purchase that was told queued is stored as rejected, once', async () => {
  await ledger.saveSale('reject', termsOf(), [itemOf(0, 1)], 0);
  const batch = ['ann', 'bob'].map((buyer) => purchaseOf('reject', buyer));
  const rejected = { state: 'rejected', reason: 'sold_out' };
  expect(await ledger.record('reject', batch, 1, 'store')).toMatchObject([
    { created: { state: 'held' } },
    { created: rejected },
  ]);
  expect(await ledger.record('reject', batch, 2, 'store')).toMatchObject([
    { existing: { state: 'held' } },
    { existing: rejected },
  ]);
});

test('SQL itself refuses an oversold counter, and the tally notices a wrong one', async () => {
  await ledger.saveSale('backstop', termsOf(), [itemOf(0, 5)], 0);
  const setHeld = (held) =>
    db.updateTable('items').set({ held }).where('saleKey', '=', saleKeyOf('backstop')).execute();
  await expect(setHeld(6)).rejects.toThrow(/constraint/i);
  await setHeld(2);
  expect((await ledger.tally('backstop')).problems).toEqual([expect.stringContaining('2 held')]);
});

test('concurrent batches, settlements and creations of one sale stay exact', async () => {
  const saves = await Promise.all(
    [1, 2, 3].map(() => ledger.saveSale('busy', termsOf(), [itemOf(0, 30), itemOf(1, 30)], 0)),
  );
  expect(saves.filter((saved) => saved.created)).toHaveLength(1);
  const work = async (worker) => {
    const batch = Array.from({ length: 20 }, (_, index) =>
      purchaseOf('busy', `${worker}-${index}`, { item: (index + worker) % 2 }),
    );
    await ledger.record('busy', batch, 1, 'store');
  };
  await Promise.all([0, 1, 2, 3, 4, 5, 0, 1].map(work));
  expect(await ledger.tally('busy')).toMatchObject({
    items: [{ held: 30 }, { held: 30 }],
    problems: [],
  });
});
