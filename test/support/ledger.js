import { join } from 'node:path';
import { afterAll } from 'vitest';
import { ledgerOver, runOn } from '../../src/ledger/ledger.ts';
import { openMysql } from '../../src/ledger/mysql.ts';
import { PoolDriver } from '../../src/ledger/mysql-driver.ts';
import { readMysqlUrl } from '../../src/ledger/mysql-url.ts';
import { openSqlite } from '../../src/ledger/sqlite.ts';
import { buyerTagOf, orderTagOf } from '../../src/sale/order-id.ts';
import { tempFolder } from './processes.js';
import { use } from './profile.js';
import { startSql } from './sql.js';

async function openStore(engine) {
  if (engine === 'sqlite') return openSqlite(join(tempFolder('ledger'), 'test.db'));
  const url = await (await use(startSql(engine))).newDatabase();
  return openMysql(new PoolDriver(readMysqlUrl('The URL', url), { connections: 10, queryTimeoutMs: 30_000 }));
}

/** The ledger on the engine that this test project is for. */
export async function useLedger() {
  const store = await openStore(process.env.TEST_ENGINE);
  const ledger = ledgerOver(runOn(store));
  await ledger.migrate();
  await ledger.writeOutboxFor(['gate', 'webhook']);
  afterAll(() => ledger.close());
  return { ledger, db: store.db };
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
  return { ...tags, buyer, item, sku, quantity, unitPrice: 100, keyHash: 1, createdAt: 1 };
}
