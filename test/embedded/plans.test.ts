import { CompiledQuery } from 'kysely';
import { expect, test } from 'vitest';
import { pageFilteredOrders } from '../../src/orders/sql/search-orders.ts';
import { readTakings } from '../../src/orders/sql/takings.ts';
import { termsOf, useLedger } from '../support/ledger.js';

const { db } = await useLedger();

/** Gives SQLite's plan for the last statement that `read` runs. */
async function planOf(read) {
  let last;
  const watched = db.withPlugin({
    transformQuery: ({ node }) => (last = node),
    transformResult: async ({ result }) => result,
  });
  await read({ db: watched, dialect: { snapshot: (work) => work(watched) } });
  const { sql, parameters } = db.getExecutor().compileQuery(last, {});
  const { rows } = await db.executeQuery(CompiledQuery.raw(`EXPLAIN QUERY PLAN ${sql}`, [...parameters]));
  return rows.map(({ detail }) => detail);
}

test.each([
  ['a file', (store) => pageFilteredOrders(store, 'plans', { state: 'paid', isShipped: false }, 400)],
  ["a sale's takings", (store) => readTakings(store, 'plans', termsOf())],
])('a page of %s goes on from the last order, and does not sort all paid orders again', async (_name, read) => {
  expect(await planOf(read)).toEqual(['SEARCH orders USING PRIMARY KEY (saleKey=? AND seq>?)']);
});
