import { expect, test } from 'vitest';
import { restOver } from '../../src/payments/adapters/woocommerce/rest.ts';
import { moveUnpaid, readOrder } from '../../src/payments/adapters/woocommerce/shop-order.ts';
import { WooCommerceModel } from '../support/providers/woocommerce-model.js';

async function pendingOrder() {
  const shop = new WooCommerceModel(Date.now, 'http://shop.invalid');
  const rest = restOver(async (call) => shop.answer(call));
  const read = await rest('POST', 'orders', { json: {} });
  return { shop, rest, read, there: shop.orders.get(read.id) };
}

test('a payment that a cancellation has overwritten is put back, even if the answer to that was lost', async () => {
  const { shop, rest, read, there } = await pendingOrder();
  const losingAnswers = restOver(async (call) => ({ ...shop.answer(call), text: '<html>' }));
  shop.pay(there);
  await expect(moveUnpaid(losingAnswers, read, 'cancelled')).rejects.toThrow();
  expect(there.status).toBe('cancelled');
  expect(await readOrder(rest, read.id)).toMatchObject({ status: 'processing' });
});

test("the seller's cancellation of a late payment stands", async () => {
  const { shop, rest, read, there } = await pendingOrder();
  await moveUnpaid(rest, read, 'cancelled');
  shop.pay(there);
  shop.changeOrder(there, { status: 'cancelled' });
  expect(await readOrder(rest, read.id)).toMatchObject({ status: 'cancelled' });
});
