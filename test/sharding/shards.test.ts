import { expect, test } from 'vitest';
import { inParallel } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const { sql } = flashgate;
const TABLES = [0, 1].flatMap((database) => [0, 1, 2, 3].map((table) => `flashgate_${database}.orders_${table}`));

test('sales spread over both databases and several tables, and each lives in one', async () => {
  await inParallel(24, 4, async () => {
    const sale = await flashgate.createSale();
    await flashgate.pay(await sale.win('ann'));
    await sale.win('bob');
    expect(await sale.counts()).toMatchObject([{ held: 1, sold: 1 }]);
  });
  const rows = await sql.query(
    TABLES.map((table) => `SELECT '${table}' place, COUNT(*) orders FROM ${table} GROUP BY saleKey`).join(
      ' UNION ALL ',
    ),
  );
  expect(rows.map(({ orders }) => orders)).toEqual(Array(24).fill(2));
  expect(new Set(rows.map(({ place }) => place.split('.')[0])).size).toBe(2);
  expect(new Set(rows.map(({ place }) => place)).size).toBeGreaterThan(3);
});

test("a purchase, a payment and a cancellation write only to their sale's database", async () => {
  const sale = await flashgate.createSale();
  const [home] = await sql.query(
    [0, 1].map((n) => `SELECT ${n} n, saleKey FROM flashgate_${n}.sales WHERE id = '${sale.id}'`).join(' UNION '),
  );
  await sql.query("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = 1");
  await flashgate.pay(await sale.win('ann'));
  await flashgate.cancel(await sale.win('bob'));
  await sql.query('SET GLOBAL general_log = 0');
  const statements = await sql.query(
    `SELECT p.db, l.argument FROM mysql.general_log l JOIN information_schema.processlist p ON p.id = l.thread_id
     WHERE l.argument LIKE '%${home.saleKey}%' AND l.argument RLIKE '^(insert|update)|for update'`,
  );
  expect(statements.length).toBeGreaterThan(10);
  expect(statements.filter(({ db }) => db !== `flashgate_${home.n}`)).toEqual([]);
});
