import type { ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import Type from 'typebox';
import type { Listing } from '../../catalog/catalog.ts';
import { MAX_UNITS } from '../../sale/document.ts';
import { viewOrder } from '../../sale/order.ts';
import { refuse } from '../../sale/refusals.ts';
import type { Item, Sale } from '../../sale/sale.ts';
import { checker, Money, Strict, Whole } from '../../sale/schema.ts';
import { OrderView } from '../../sale/views.ts';
import { type Answer, answer, JSON_TYPE, problem } from '../answers.ts';
import { attemptAt } from '../buyer/visit.ts';
import type { Incoming } from '../incoming.ts';
import { findListing } from '../lookups.ts';
import { readJson, SMALL_BODY_BYTES } from '../request.ts';
import type { Services } from '../services.ts';
import { type CrowdRoute, jsonOf, pathParameter } from './route.ts';

const IDEMPOTENCY_KEY = /^[!-~]{1,128}$/;
const PurchaseBody = Strict({
  quantity: Type.Optional(Whole(1, MAX_UNITS, 'Default 1.')),
  expectedTotal: Type.Optional(Money),
});
const checkBody = checker(PurchaseBody);
const checkNoQuery = checker(Strict({}));

const SOLD_OUT = problem(refuse('sold_out'));
const NO_SUCH_ITEM = problem(refuse('not_found', 'The sale has no such item.'));
const BAD_KEY = problem(refuse('invalid_request', 'Idempotency-Key must be 1 to 128 visible ASCII characters.'));

export function purchaseRoute(services: Services): CrowdRoute {
  const { catalog, soldOut, admission, clock, buy } = services;

  function screen(
    response: ServerResponse<Incoming>,
    { sale, itemsBySku }: Listing,
    sku: string,
  ): Answer | Promise<Answer> {
    const { url = '' } = response.req;
    if (url.includes('?')) checkNoQuery(parseQuery(url.slice(url.indexOf('?') + 1)));
    const item = itemsBySku.get(sku);
    if (!item) return NO_SUCH_ITEM;
    const key = response.req.headers['idempotency-key'];
    if (typeof key !== 'string' || !IDEMPOTENCY_KEY.test(key)) return BAD_KEY;
    const now = clock();
    if (soldOut.refuses(sale, item, key, now)) return SOLD_OUT;
    const overloaded = admission.shed(now);
    return overloaded ? problem(overloaded) : purchase(response, sale, item, key);
  }

  async function purchase(response: ServerResponse<Incoming>, sale: Sale, item: Item, key: string): Promise<Answer> {
    const { quantity = 1, expectedTotal } = checkBody(await readJson(response.req, SMALL_BODY_BYTES));
    const result = await buy(attemptAt(services, response, 'orders', sale, item), { key, quantity, expectedTotal });
    if ('code' in result) return problem(result);
    const status = !result.isNew ? 200 : result.order.state === 'queued' ? 202 : 201;
    return answer(status, JSON_TYPE, 'no-store', JSON.stringify(viewOrder(sale, result.order)));
  }

  return {
    method: 'POST',
    path: '/v1/sales/{sale}/items/{sku}/orders',
    handle(response, [saleId = '', sku = '']) {
      const listing = catalog.peek(saleId);
      if (listing) return screen(response, listing, sku);
      return findListing(catalog, saleId).then((found) => screen(response, found, sku));
    },
    describe: {
      tags: ['buyer'],
      summary: 'Buy. Sending the same purchase again gives the same order.',
      security: [{ buyerToken: [] }, { pass: [] }],
      parameters: [
        pathParameter('sale'),
        pathParameter('sku'),
        {
          name: 'Idempotency-Key',
          in: 'header',
          required: true,
          schema: { type: 'string', pattern: IDEMPOTENCY_KEY.source },
        },
      ],
      requestBody: jsonOf('What to buy. A new order with a total other than expectedTotal is refused.', PurchaseBody),
      responses: {
        200: jsonOf('A repeat: the order as it is now.', OrderView),
        201: jsonOf('The units are held.', OrderView),
        202: jsonOf('Queued, not yet decided. Read the order with ?wait.', OrderView),
      },
    },
  };
}
