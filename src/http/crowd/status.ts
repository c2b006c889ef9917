import type { Listing } from '../../catalog/catalog.ts';
import { StatusView } from '../../sale/views.ts';
import { type Answer, answer, JSON_TYPE } from '../answers.ts';
import { findListing } from '../lookups.ts';
import type { Services } from '../services.ts';
import { type CrowdRoute, jsonOf, pathParameter } from './route.ts';

export const PUBLIC_FOR_A_SECOND = 'public, max-age=1';

export function statusRoute({ catalog, status }: Services): CrowdRoute {
  const toAnswer = (json: string) => answer(200, JSON_TYPE, PUBLIC_FOR_A_SECOND, json);

  function read({ sale }: Listing): Answer | Promise<Answer> {
    const json = status.read(sale);
    return typeof json === 'string' ? toAnswer(json) : json.then(toAnswer);
  }

  return {
    method: 'GET',
    path: '/v1/sales/{sale}/status',
    handle(_request, [saleId = '']) {
      const listing = catalog.peek(saleId);
      return listing ? read(listing) : findListing(catalog, saleId).then(read);
    },
    describe: {
      tags: ['buyer'],
      summary: 'The state of the sale and its items; the same for everyone.',
      parameters: [pathParameter('sale')],
      responses: { 200: jsonOf('The status.', StatusView) },
    },
  };
}
