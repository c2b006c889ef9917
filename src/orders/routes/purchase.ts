import type { ServerResponse } from 'node:http';
import Type, { type TSchema } from 'typebox';
import type { Admission } from '../../admission/admission.ts';
import { Country } from '../../contract/details.ts';
import { MAX_LINES_BODY_BYTES, PresaleCode, Quantity, WantedLines } from '../../contract/lines.ts';
import { isRefusal, refuse } from '../../contract/refusals.ts';
import { checker, Money, Strict } from '../../contract/schema.ts';
import { OrderView } from '../../contract/views.ts';
import { type Answer, answer, JSON_TYPE, problem } from '../../platform/http/answers.ts';
import { refuseQuery } from '../../platform/http/buyer-route.ts';
import { type FastRoute, jsonOf, pathParameter } from '../../platform/http/fast-route.ts';
import { readJson, SMALL_BODY_BYTES } from '../../platform/http/request.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findCachedSale } from '../../sales/find-sale.ts';
import { type OrderLine, readLines } from '../../sales/lines.ts';
import type { CachedSale, Sale } from '../../sales/sale.ts';
import type { Buy } from '../buy.ts';
import { viewOrder } from '../order.ts';
import type { SoldOutMemory } from '../sold-out-memory.ts';

const IDEMPOTENCY_KEY = /^[!-~]{1,128}$/;
const COMMON_FIELDS = { expectedTotal: Type.Optional(Money), code: PresaleCode, country: Type.Optional(Country) };
const OneItemBody = Strict({ quantity: Quantity, ...COMMON_FIELDS });
const LinesBody = Strict({ lines: WantedLines, ...COMMON_FIELDS });
const checkOneItemBody = checker(OneItemBody);
const checkLinesBody = checker(LinesBody);

const SOLD_OUT = problem(refuse('sold_out'));
const NO_SUCH_ITEM = problem(refuse('not_found', 'The sale has no such item.'));
const BAD_KEY = problem(refuse('invalid_request', 'Idempotency-Key must be 1 to 128 visible ASCII characters.'));

export interface PurchaseRouteParts {
  catalog: Catalog;
  soldOut: SoldOutMemory;
  admission: Admission;
  buy: Buy;
  /** Hears of the units that were asked for in vain. A refusal from memory has not read the quantity, and counts one. */
  onSoldOut(saleId: string, item: number, units: number): void;
}

type Handler = (response: ServerResponse, cached: CachedSale, key: string, sku: string) => Answer | Promise<Answer>;

/** One route buys a single item, and the other any lines. They differ only in how they read the request. */
export function purchaseRoutes({ catalog, soldOut, admission, buy, onSoldOut }: PurchaseRouteParts): FastRoute[] {
  /** Refuses what can be refused from memory, before the body or the token is read. */
  const buyOneItem: Handler = (response, { sale, itemsBySku }, key, sku) => {
    const item = itemsBySku.get(sku);
    if (!item) return NO_SUCH_ITEM;
    if (soldOut.refuses(sale, item, key)) return refuseAsSoldOut(sale, [item]);
    const overloaded = admission.shed();
    if (overloaded) return problem(overloaded);
    return readJson(response.req, SMALL_BODY_BYTES).then((json) => {
      const body = checkOneItemBody(json);
      const lines = [{ item: item.item, sku, quantity: body.quantity ?? 1, unitPrice: item.price }];
      return purchase(response, sale, key, lines, body);
    });
  };

  const buyLines: Handler = async (response, cached, key) => {
    const { sale } = cached;
    const overloaded = admission.shed();
    if (overloaded) return problem(overloaded);
    const body = checkLinesBody(await readJson(response.req, MAX_LINES_BODY_BYTES));
    const lines = readLines(cached, body.lines);
    if (lines.some((line) => soldOut.refuses(sale, line, key))) return refuseAsSoldOut(sale, lines);
    return purchase(response, sale, key, lines, body);
  };

  function refuseAsSoldOut(sale: Sale, lines: { item: number; quantity?: number }[]): Answer {
    for (const { item, quantity = 1 } of lines) onSoldOut(sale.id, item, quantity);
    return SOLD_OUT;
  }

  async function purchase(
    response: ServerResponse,
    sale: Sale,
    key: string,
    lines: OrderLine[],
    { expectedTotal, code, country }: { expectedTotal?: string; code?: string; country?: string },
  ): Promise<Answer> {
    const request = admission.describe(response, 'orders', sale, lines[0], code);
    const result = await buy(request, { key, lines, expectedTotal, country });
    if (isRefusal(result)) return result.code === 'sold_out' ? refuseAsSoldOut(sale, lines) : problem(result);
    const status = !result.isNew ? 200 : result.order.state === 'queued' ? 202 : 201;
    return answer(status, JSON_TYPE, 'no-store', JSON.stringify(viewOrder(sale, result.order)));
  }

  function route(path: string, summary: string, body: TSchema, handler: Handler): FastRoute {
    function checkAndHandle(response: ServerResponse, cached: CachedSale, sku: string) {
      refuseQuery(response.req);
      const key = response.req.headers['idempotency-key'];
      return typeof key === 'string' && IDEMPOTENCY_KEY.test(key) ? handler(response, cached, key, sku) : BAD_KEY;
    }
    return {
      method: 'POST',
      path,
      handle(response, [saleId = '', sku = '']) {
        const cached = catalog.peek(saleId);
        if (cached) return checkAndHandle(response, cached, sku);
        return findCachedSale(catalog, saleId).then((found) => checkAndHandle(response, found, sku));
      },
      describe: describePurchase(path, summary, body),
    };
  }

  return [
    route('/v1/sales/{sale}/items/{sku}/orders', 'Buy one item.', OneItemBody, buyOneItem),
    route('/v1/sales/{sale}/orders', 'Buy several items, all or none.', LinesBody, buyLines),
  ];
}

function describePurchase(path: string, summary: string, body: TSchema): FastRoute['describe'] {
  return {
    tags: ['buyer'],
    summary: `${summary} Sending the same purchase again gives the same order.`,
    security: [{ buyerToken: [] }, { pass: [] }],
    parameters: [
      ...['sale', 'sku'].filter((name) => path.includes(`{${name}}`)).map((name) => pathParameter(name)),
      {
        name: 'Idempotency-Key',
        in: 'header',
        required: true,
        schema: { type: 'string', pattern: IDEMPOTENCY_KEY.source },
      },
    ],
    requestBody: jsonOf('What to buy. A new order with a total other than expectedTotal is refused.', body),
    responses: {
      200: jsonOf('A repeat: the order as it is now.', OrderView),
      201: jsonOf('The units are held.', OrderView),
      202: jsonOf('Queued, not yet decided. Read the order with ?wait.', OrderView),
    },
  };
}
