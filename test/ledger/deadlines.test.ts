import { expect, test } from 'vitest';
import { itemOf, purchaseOf, termsOf, useLedger } from '../support/ledger.js';

const { ledger } = await useLedger();

test('a buyer is warned once, when a quarter of the hold is left, unless they have paid', async () => {
  await ledger.saveSale('sale', termsOf({ holdSeconds: 1000 }), [itemOf(0, 10)], 0);
  const [ann, bob, cat] = ['ann', 'bob', 'cat'].map((buyer) => purchaseOf('sale', buyer));
  await ledger.record('sale', [ann, bob], 0, 'return');
  await ledger.record('sale', [cat], 100_000, 'return');
  await ledger.settle('sale', [{ ...bob, kind: 'pay', reference: 'bank', actor: 'shop' }], 1);
  const warnedBy = async (seconds) => {
    await ledger.warnOfDeadlines('sale', seconds * 1000);
    const { moments } = await ledger.readMoments('webhook', 100);
    return moments.filter(({ event }) => event.type === 'order.expiring').map(({ event }) => event.data.buyer);
  };
  expect([await warnedBy(749), await warnedBy(750), await warnedBy(800), await warnedBy(850)]).toEqual([
    [],
    ['ann'],
    ['ann'],
    ['ann', 'cat'],
  ]);
});
