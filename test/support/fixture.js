import { expect } from 'vitest';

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
