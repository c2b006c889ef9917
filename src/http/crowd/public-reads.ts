import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Verdict } from '../../admission/attempt.ts';
import type { Listing } from '../../catalog/catalog.ts';
import { PublicSale } from '../../sale/document.ts';
import { StatusView } from '../../sale/views.ts';
import { type Answer, answer, JSON_TYPE, problem } from '../answers.ts';
import { admitAnyone } from '../buyer/visit.ts';
import { findListing } from '../lookups.ts';
import type { Services } from '../services.ts';
import { type CrowdRoute, jsonOf, pathParameter } from './route.ts';

export const PUBLIC_FOR_A_SECOND = 'public, max-age=1';

type Read = (listing: Listing, request: IncomingMessage) => Answer | Promise<Answer>;

/** A route that answers everyone alike from a sale's listing. */
export function publicRead(services: Services, path: string, summary: string, success: object, read: Read): CrowdRoute {
  function admitThenRead(listing: Listing, response: ServerResponse): Answer | Promise<Answer> {
    const go = (refusal: Verdict) => (refusal ? problem(refusal) : read(listing, response.req));
    const verdict = admitAnyone(services, response, listing.sale);
    return verdict instanceof Promise ? verdict.then(go) : go(verdict);
  }
  return {
    method: 'GET',
    path,
    handle(response, [saleId = '']) {
      const listing = services.catalog.peek(saleId);
      if (listing) return admitThenRead(listing, response);
      return findListing(services.catalog, saleId).then((found) => admitThenRead(found, response));
    },
    describe: { tags: ['buyer'], summary, parameters: [pathParameter('sale')], responses: { 200: success } },
  };
}

const toAnswer = (json: string) => answer(200, JSON_TYPE, PUBLIC_FOR_A_SECOND, json);

export function publicReads(services: Services): CrowdRoute[] {
  const readStatus: Read = ({ sale }) => {
    const json = services.status.read(sale);
    return typeof json === 'string' ? toAnswer(json) : json.then(toAnswer);
  };
  return [
    publicRead(
      services,
      '/v1/sales/{sale}/status',
      'The state of the sale, its items and its room.',
      jsonOf('The status.', StatusView),
      readStatus,
    ),
    publicRead(
      services,
      '/v1/sales/{sale}',
      'The public part of a sale.',
      jsonOf('The sale.', PublicSale),
      ({ publicJson }) => toAnswer(publicJson),
    ),
  ];
}
