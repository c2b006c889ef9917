import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import type { Static, TObject, TSchema } from 'typebox';
import { checker, Strict } from '../../contract/schema.ts';
import { answer, JSON_TYPE } from './answers.ts';
import { AS_BUYER } from './api.ts';
import type { FastRoute } from './fast-route.ts';
import { jsonOf, pathParameter } from './fast-route.ts';
import { readJson, SMALL_BODY_BYTES } from './request.ts';

const checkNoFields = checker(Strict({}));

const queryOf = ({ url = '' }: IncomingMessage) =>
  url.includes('?') ? parseQuery(url.slice(url.indexOf('?') + 1)) : undefined;

export function refuseQuery(request: IncomingMessage): void {
  const query = queryOf(request);
  if (query) checkNoFields(query);
}

export interface BuyerRoute<Input extends TObject> {
  /** The path has one parameter, which is the sale. */
  path: string;
  summary: string;
  method: 'GET' | 'POST';
  /** This is the body of a POST, and the query of a GET. */
  input: Input;
  maxBodyBytes?: number;
  status: 200 | 201;
  view: TSchema;
}

/** Makes a fast route that takes and gives JSON, for what every signed-in buyer of a crowd asks. */
export function buyerRoute<Input extends TObject>(
  { method, path, summary, input, maxBodyBytes = SMALL_BODY_BYTES, status, view }: BuyerRoute<Input>,
  handle: (response: ServerResponse, saleId: string, input: Static<Input>) => Promise<object>,
): FastRoute {
  const check = checker(input);
  const isPost = method === 'POST';
  const inQuery = Object.entries(isPost ? {} : input.properties).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
  return {
    method,
    path,
    describe: {
      ...AS_BUYER,
      summary,
      parameters: [pathParameter('sale'), ...inQuery],
      requestBody: isPost ? jsonOf('The request.', input) : undefined,
      responses: { [status]: jsonOf('The answer.', view) },
    },
    async handle(response, [saleId = '']) {
      if (isPost) refuseQuery(response.req);
      const given = isPost ? await readJson(response.req, maxBodyBytes) : queryOf(response.req);
      const result = await handle(response, saleId, check(given ?? {}) as Static<Input>);
      return answer(status, JSON_TYPE, 'no-store', JSON.stringify(result));
    },
  };
}
