import type { ServerResponse } from 'node:http';
import type { Answer } from './answers.ts';

/**
 * A fast route is one that every buyer calls. It is answered on bare node:http, because Fastify would add a tenth to a
 * third to its cost.
 */
export interface FastRoute {
  method: 'GET' | 'POST';
  /** The path is spelt as in OpenAPI, with `{parameters}`. */
  path: string;
  /** This is the route's operation in the OpenAPI document. */
  describe: object;
  /** `parameters` are decoded, in the path's order. Answers without a promise whenever memory suffices. */
  handle(response: ServerResponse, parameters: string[]): Answer | Promise<Answer>;
}

export const pathParameter = (name: string) => ({ name, in: 'path', required: true, schema: { type: 'string' } });

export const jsonOf = (description: string, schema: object) => ({
  description,
  content: { 'application/json': { schema } },
});
