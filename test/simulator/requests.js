// These do what the routes do once they have read a request.

import { text } from 'node:stream/consumers';
import { isRefusal, orThrow } from '../../dist/contract/refusals.js';
import { reportOn } from '../../dist/monitoring/report/report.js';
import { orderFile } from '../../dist/orders/export.js';
import { viewOrder } from '../../dist/orders/order.js';
import { parseOrderId } from '../../dist/orders/order-id.js';
import { startPayment as start } from '../../dist/payments/start-payment.js';
import { findCachedSale, findSale } from '../../dist/sales/find-sale.js';
import { readLines } from '../../dist/sales/lines.js';
import { jwt } from '../support/flashgate.js';

export const shopTokenOf = (buyer, email) => jwt({ sub: buyer, email, exp: 4_000_000_000 });

/** `who` has a `token`, and the `network` address that they come from. */
function responseTo({ token, network = '203.0.113.1' }) {
  const headers = { authorization: token && `Bearer ${token}`, 'accept-language': 'en' };
  return { req: { headers, socket: { remoteAddress: network } }, closed: true };
}

const viewed = (sale, order) => (isRefusal(order) || !order ? order : viewOrder(sale, order));

export const saveSale = (id, document) => (app) => app.sales.editor.apply(id, document);
export const readSale = (id) => async (app) => JSON.parse((await findCachedSale(app.sales.catalog, id)).publicJson);

export const askForCode = (who, saleId, email) => async (app) =>
  app.accounts.signIn.askForCode(responseTo(who), await findSale(app.sales.catalog, saleId), { email });

export const logInWithCode = (who, saleId, email, code) => async (app) =>
  app.accounts.signIn.logInWithCode(responseTo(who), await findSale(app.sales.catalog, saleId), { email, code });

export const buy =
  (who, saleId, { key, lines: wanted, expectedTotal, country }) =>
  async (app) => {
    const cached = await findCachedSale(app.sales.catalog, saleId);
    const lines = readLines(cached, wanted);
    const request = app.admission.admission.describe(responseTo(who), 'orders', cached.sale, lines[0]);
    const placed = await app.orders.buy(request, { key, lines, expectedTotal, country });
    return viewed(cached.sale, placed.order ?? placed);
  };

export const join = (who, saleId, lines) => async (app) => {
  const cached = await findCachedSale(app.sales.catalog, saleId);
  const admitted = await app.admission.admission.admitBuyer(responseTo(who), 'room', cached.sale);
  return app.line.rooms.join(cached, admitted, lines && readLines(cached, lines));
};

const asBuyer = (who, saleId, work) => async (app) => {
  const sale = await findSale(app.sales.catalog, saleId);
  return work(app, sale, await app.admission.admission.admitBuyer(responseTo(who), 'reads', sale));
};

export const look = (who, saleId, isHidden) =>
  asBuyer(who, saleId, (app, sale, buyer) => app.line.rooms.look(sale, buyer, isHidden));

export const status = (saleId) => async (app) =>
  JSON.parse(await app.sales.status.read(await findSale(app.sales.catalog, saleId)));

export const exclusions = (saleId, initial) => async (app) =>
  app.line.excluded.read(saleId, (await status(saleId)(app)).room.exclusionsHash, initial);

export const pass = (who, saleId) =>
  asBuyer(who, saleId, async (app, sale, buyer) =>
    app.admission.passes.issue(sale, buyer, orThrow(await app.line.rooms.turnOf(sale, buyer))),
  );

export const passDoor = (who, siteId) =>
  asBuyer(who, siteId, (app, sale, visitor) => app.line.rooms.passDoor(sale, visitor, false));

export const leave = (who, saleId) => asBuyer(who, saleId, (app, sale, buyer) => app.line.rooms.leave(sale, buyer));

export const remind = (who, saleId) =>
  asBuyer(who, saleId, (app, _sale, { buyer, contact }) =>
    app.database.main.reminders.addReminder(saleId, buyer, contact),
  );

export const ordersOf = (who, saleId) =>
  asBuyer(who, saleId, async (app, sale, { buyerTag }) =>
    (await app.placer.ordersOf(sale, buyerTag)).map((order) => viewOrder(sale, order)),
  );

export const startPayment = (who, order, provider) =>
  asBuyer(who, order.sale, (app, sale, { address }) =>
    start(app.payments.desks.get(provider), sale, {
      ...parseOrderId(order.id).tags,
      device: 'phone',
      buyerAddress: address,
    }),
  );

export const giveAddress = (order, name) => (app) =>
  app.database.main.orders.saveDetails(
    order.sale,
    parseOrderId(order.id).tags,
    { name, address: { country: order.country } },
    {},
    app.clock.now(),
  );

export const report = (saleId) => async (app) => {
  const parts = { ...app, audit: app.orders.audit, saleTraffic: { save() {} }, queries: app.database.bulk.monitoring };
  return reportOn(await findSale(app.sales.catalog, saleId), parts);
};

export const exportOf = (saleId) => async (app) =>
  text(orderFile(app.database.bulk.orders, [await findSale(app.sales.catalog, saleId)], {}, false));

export const readOrder = (order) => async (app) => {
  const sale = await findSale(app.sales.catalog, order.sale);
  return viewed(sale, await app.placer.readDecided(sale, parseOrderId(order.id).tags));
};

export const settle = (order, actor, action) => async (app) => {
  const sale = await findSale(app.sales.catalog, order.sale);
  return viewed(sale, await app.orders.settlements.settle(sale, { ...parseOrderId(order.id).tags, ...action, actor }));
};

export const audit = (saleId) => async (app) => app.orders.audit(await findSale(app.sales.catalog, saleId));

export const alerts = () => async (app) => {
  await app.monitoring.alerts.check();
  return app.monitoring.alerts.active();
};
