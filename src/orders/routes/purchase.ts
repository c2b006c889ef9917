import type { ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import Type from 'typebox';
import type { Admission } from '../../admission/admission.ts';
import { isRefusal, refuse } from '../../contract/refusals.ts';
import { MAX_UNITS } from '../../contract/sale-document.ts';
import { checker, Money, Strict, Whole } from '../../contract/schema.ts';
import { OrderView } from '../../contract/views.ts';
import type { Clock } from '../../platform/clock.ts';
import { type Answer, answer, JSON_TYPE, problem } from '../../platform/http/answers.ts';
import { type FastRoute, jsonOf, pathParameter } from '../../platform/http/fast-route.ts';
import { readJson, SMALL_BODY_BYTES } from '../../platform/http/request.ts';
import type { CachedSale, Catalog } from '../../sales/catalog.ts';
import { findCachedSale } from '../../sales/find-sale.ts';
import type { Item, Sale } from '../../sales/sale.ts';
import type { Buy } from '../buy.ts';
import { viewOrder } from '../order.ts';
import type { SoldOutMemory } from '../sold-out-memory.ts';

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

export interface PurchaseRouteParts {
  catalog: Catalog;
  soldOut: SoldOutMemory;
  admission: Admission;
  buy: Buy;
  clock: Clock;
}

export function purchaseRoute({ catalog, soldOut, admission, buy, clock }: PurchaseRouteParts): FastRoute {
  /** Refuses what can be refused from memory, before the body or the token is read. */
  function screen(response: ServerResponse, { sale, itemsBySku }: CachedSale, sku: string): Answer | Promise<Answer> {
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

  async function purchase(response: ServerResponse, sale: Sale, item: Item, key: string): Promise<Answer> {
    const { quantity = 1, expectedTotal } = checkBody(await readJson(response.req, SMALL_BODY_BYTES));
    const result = await buy(admission.describe(response, 'orders', sale, item), { key, quantity, expectedTotal });
    if (isRefusal(result)) return problem(result);
    const status = !result.isNew ? 200 : result.order.state === 'queued' ? 202 : 201;
    return answer(status, JSON_TYPE, 'no-store', JSON.stringify(viewOrder(sale, result.order)));
  }

  return {
    method: 'POST',
    path: '/v1/sales/{sale}/items/{sku}/orders',
    handle(response, [saleId = '', sku = '']) {
      const cached = catalog.peek(saleId);
      if (cached) return screen(response, cached, sku);
      return findCachedSale(catalog, saleId).then((found) => screen(response, found, sku));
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
