import type { ServerResponse } from 'node:http';
import type { Answer } from './answers.ts';

/**
 * A route that the whole crowd calls. These are answered on bare node:http, in front of Fastify,
 * which would add a tenth to a third to their cost.
 */
export interface FastRoute {
  method: 'GET' | 'POST';
  /** As OpenAPI spells it, with `{parameters}`. */
  path: string;
  /** The OpenAPI operation. */
  describe: object;
  /** `parameters` are decoded, in the path's order. Answers without a promise whenever memory suffices. */
  handle(response: ServerResponse, parameters: string[]): Answer | Promise<Answer>;
}

export const pathParameter = (name: string) => ({ name, in: 'path', required: true, schema: { type: 'string' } });

export const jsonOf = (description: string, schema: object) => ({
  description,
  content: { 'application/json': { schema } },
});
