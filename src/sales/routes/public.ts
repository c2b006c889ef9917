import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import { PublicSale } from '../../contract/sale-document.ts';
import { ItemStatusView, StatusView } from '../../contract/views.ts';
import { type Answer, answer, JSON_TYPE, problem } from '../../platform/http/answers.ts';
import { type FastRoute, jsonOf, pathParameter } from '../../platform/http/fast-route.ts';
import type { Catalog } from '../catalog.ts';
import type { CachedSale, Sale } from '../sale.ts';
import { NO_SUCH_SALE } from '../sale.ts';
import type { StatusCache } from '../status.ts';

export const PUBLIC_FOR_A_SECOND = 'public, max-age=1';

const SALE_IS_MISSING = problem(NO_SUCH_SALE);

export interface PublicReadParts {
  catalog: Catalog;
  status: StatusCache;
  /** Applies the traffic rules. It answers at once unless a store has to be asked. */
  admit(response: ServerResponse, sale?: Sale): Refusal | undefined | Promise<Refusal | undefined>;
}

type Read = (cached: CachedSale, request: IncomingMessage, parameters: string[]) => Answer | Promise<Answer>;

/** Makes a route that gives everyone the same answer from the cached sale. */
export function publicRead(
  parts: PublicReadParts,
  path: string,
  summary: string,
  success: object,
  read: Read,
  whenMissing: (request: IncomingMessage) => Answer | Promise<Answer> = () => SALE_IS_MISSING,
): FastRoute {
  function admitThenRead(cached: CachedSale, response: ServerResponse, parameters: string[]): Answer | Promise<Answer> {
    const go = (refusal: Refusal | undefined) => (refusal ? problem(refusal) : read(cached, response.req, parameters));
    const verdict = parts.admit(response, cached.sale);
    return verdict instanceof Promise ? verdict.then(go) : go(verdict);
  }
  return {
    method: 'GET',
    path,
    handle(response, parameters) {
      const [saleId = ''] = parameters;
      const cached = parts.catalog.peek(saleId);
      if (cached) return admitThenRead(cached, response, parameters);
      return parts.catalog
        .get(saleId)
        .then((found) => (found ? admitThenRead(found, response, parameters) : whenMissing(response.req)));
    },
    describe: {
      tags: ['buyer'],
      summary,
      parameters: path.match(/(?<={)\w+/g)?.map(pathParameter),
      responses: { 200: success },
    },
  };
}

export const toPublicAnswer = (json: string) => answer(200, JSON_TYPE, PUBLIC_FOR_A_SECOND, json);

export function publicReads(parts: PublicReadParts): FastRoute[] {
  const readStatus: Read = ({ sale }) => {
    const json = parts.status.read(sale);
    return typeof json === 'string' ? toPublicAnswer(json) : json.then(toPublicAnswer);
  };
  const readItemStatus: Read = async ({ sale, itemsBySku }, _request, [, sku = '']) => {
    const item = itemsBySku.get(sku);
    if (!item) return problem(refuse('not_found', 'This sale has no such item.'));
    return toPublicAnswer(JSON.stringify(await parts.status.ofItem(sale, item)));
  };
  return [
    publicRead(
      parts,
      '/v1/sales/{sale}/status',
      'The state of the sale, its items and its room.',
      jsonOf('The status.', StatusView),
      readStatus,
    ),
    publicRead(
      parts,
      '/v1/sales/{sale}/items/{sku}/status',
      'The status with the details of one item alone, for a sale of many.',
      jsonOf('The status.', ItemStatusView),
      readItemStatus,
    ),
    publicRead(
      parts,
      '/v1/sales/{sale}',
      'The public part of a sale.',
      jsonOf('The sale.', PublicSale),
      ({ publicJson }) => toPublicAnswer(publicJson),
    ),
  ];
}
