import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import type { Static, TSchema } from 'typebox';
import { checker, Strict } from '../../contract/schema.ts';
import { answer, JSON_TYPE } from './answers.ts';
import { AS_BUYER } from './api.ts';
import type { FastRoute } from './fast-route.ts';
import { jsonOf, pathParameter } from './fast-route.ts';
import { readJson, SMALL_BODY_BYTES } from './request.ts';

const checkNoFields = checker(Strict({}));

export function refuseQuery({ url = '' }: IncomingMessage): void {
  if (url.includes('?')) checkNoFields(parseQuery(url.slice(url.indexOf('?') + 1)));
}

export interface BuyerRoute<Body extends TSchema> {
  /** The path has one parameter, which is the sale. */
  path: string;
  summary: string;
  /** A route with a body is a POST, and one without is a GET. */
  body?: Body;
  maxBodyBytes?: number;
  status: 200 | 201;
  view: TSchema;
}

/** Makes a fast route that takes and gives JSON, for what every signed-in buyer of a crowd asks. */
export function buyerRoute<Body extends TSchema>(
  { path, summary, body, maxBodyBytes = SMALL_BODY_BYTES, status, view }: BuyerRoute<Body>,
  handle: (response: ServerResponse, saleId: string, body: Static<Body>) => Promise<object>,
): FastRoute {
  const check = body && checker(body);
  return {
    method: body ? 'POST' : 'GET',
    path,
    describe: {
      ...AS_BUYER,
      summary,
      parameters: [pathParameter('sale')],
      requestBody: body && jsonOf('The request.', body),
      responses: { [status]: jsonOf('The answer.', view) },
    },
    async handle(response, [saleId = '']) {
      refuseQuery(response.req);
      const given = check?.((await readJson(response.req, maxBodyBytes)) ?? {});
      const result = await handle(response, saleId, given as Static<Body>);
      return answer(status, JSON_TYPE, 'no-store', JSON.stringify(result));
    },
  };
}
