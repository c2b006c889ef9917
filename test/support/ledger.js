import { join } from 'node:path';
import { afterAll } from 'vitest';
import { QUERIES } from '../../src/app/queries.ts';
import { buyerTagOf } from '../../src/buyers/buyer-tag.ts';
import { orderTagOf } from '../../src/orders/order-id.ts';
import { REAL_CHANCE } from '../../src/platform/chance.ts';
import { PoolDriver } from '../../src/platform/sql/pool-driver.ts';
import { bindQueries, runQueriesOn } from '../../src/platform/sql/queries.ts';
import { engineOf } from '../../src/platform/sql/server-thread.ts';
import { openSqlite } from '../../src/platform/sql/sqlite/store.ts';
import { tempFolder } from './processes.js';
import { use } from './profile.js';
import { startSql } from './sql.js';

/** Gives a function that makes an empty database on this test project's engine, and gives a way to open it. */
export async function useDatabases() {
  const server = process.env.TEST_ENGINE !== 'sqlite' && (await use(startSql()));
  const opened = [];
  afterAll(() => Promise.all(opened.map(({ db }) => db.destroy())));
  return async () => {
    const address = server ? await server.newDatabase() : join(tempFolder('ledger'), 'test.db');
    return () => {
      const engine = server && engineOf('The URL', address);
      opened.push(
        engine
          ? engine.createStore(new PoolDriver(engine, { connections: 10, queryTimeoutMs: 30_000 }))
          : openSqlite(address, REAL_CHANCE),
      );
      return opened.at(-1);
    };
  };
}

/** The queries of sales, orders and the line, on an empty database. */
export async function useLedger() {
  const open = await (await useDatabases())();
  const store = open();
  const { format, nodes, sales, orders, line, reminders, events } = bindQueries(QUERIES, runQueriesOn(store, QUERIES));
  await format.migrate();
  await nodes.writeOutboxFor(['gate', 'webhook']);
  return { ledger: { ...sales, ...orders, ...line, ...reminders, ...events }, db: store.db };
}

export const termsOf = (fields) => ({
  name: 'Test',
  opensAt: 0,
  closesAt: 9e12,
  currency: 'CNY',
  decimals: 2,
  holdSeconds: 10,
  checkoutSeconds: 20,
  maxUnpaidPerBuyer: 3,
  ...fields,
});

export const itemOf = (item, stock, limitPerBuyer = 1) => ({
  sku: `sku${item}`,
  name: 'Item',
  price: 100,
  stock,
  limitPerBuyer,
});

export function purchaseOf(sale, buyer, { item = 0, key = 'key', quantity = 1 } = {}) {
  const sku = `sku${item}`;
  const tags = { buyerTag: buyerTagOf(buyer), orderTag: orderTagOf(sale, sku, buyer, key) };
  return {
    ...tags,
    buyer,
    item,
    sku,
    quantity,
    unitPrice: 100,
    moreLines: null,
    shippingFee: null,
    country: null,
    contact: null,
    keyHash: 1,
    createdAt: 1,
  };
}
