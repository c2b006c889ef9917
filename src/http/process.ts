import Type from 'typebox';
import { type Api, behindKeys } from './api.ts';
import type { Services } from './services.ts';

const response = { 200: Type.Object({ status: Type.Literal('ok') }) };
const OK = { status: 'ok' } as const;

export function processRoutes(
  api: Api,
  { checkReady, meters, secrets: { adminKey }, config: { metricsKey } }: Services,
): void {
  behindKeys(api, 'metrics', { adminKey, ...(metricsKey && { metricsKey }) }, (scope) => {
    scope.get('/metrics', { schema: { summary: 'Metrics for Prometheus.' } }, async (_request, reply) =>
      reply.type(meters.registry.contentType).send(await meters.registry.metrics()),
    );
  });
  api.get(
    '/healthz',
    { schema: { tags: ['process'], summary: '200 while the process lives.', response } },
    async () => OK,
  );
  api.get('/readyz', { schema: { tags: ['process'], summary: '200 while it can sell.', response } }, async () => {
    await checkReady();
    return OK;
  });
}
