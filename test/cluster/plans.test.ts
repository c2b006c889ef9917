import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { itemOf, purchaseOf, termsOf, useLedger } from '../support/ledger.js';

const { ledger, db } = await useLedger();

async function rowsRead() {
  const counters = sql`SHOW GLOBAL STATUS WHERE Variable_name IN ('Handler_read_next', 'Handler_icp_attempts')`;
  return (await counters.execute(db)).rows.reduce((sum, { Value }) => sum + Number(Value), 0);
}

test('recording and expiring read rows in proportion to the batch, never the whole sale', async () => {
  const [batches, size] = [20, 500];
  await ledger.saveSale('plans', termsOf(), [itemOf(0, batches * size)], 0);
  const before = await rowsRead();
  for (let batch = 0; batch < batches; batch++) {
    const purchases = Array.from({ length: size }, (_, index) => purchaseOf('plans', `${batch}-${index}`));
    await ledger.record('plans', purchases, batch, 'store');
  }
  const recorded = await rowsRead();
  expect(recorded - before).toBeLessThan(size);
  expect(await ledger.expireDue('plans', 10_000, size)).toHaveLength(size);
  expect((await rowsRead()) - recorded).toBeLessThan(size * 6);
});
