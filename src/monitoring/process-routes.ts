import { prometheusContentType } from 'prom-client';
import Type from 'typebox';
import type { Api } from '../platform/http/api.ts';
import { behindRoles } from '../staff/behind-roles.ts';
import type { Callers } from '../staff/callers.ts';

const response = { 200: Type.Object({ status: Type.Literal('ok') }) };
const OK = { status: 'ok' } as const;

export interface ProcessRouteParts {
  /** Rejects with Outage while this node cannot sell. */
  checkReady(): Promise<unknown>;
  readMetrics(): Promise<string>;
  callers: Callers;
  adminKey: string;
  metricsKey: string | undefined;
}

export function processRoutes(
  api: Api,
  { checkReady, readMetrics, callers, adminKey, metricsKey }: ProcessRouteParts,
): void {
  const keys = { adminKey, ...(metricsKey && { metricsKey }) };
  behindRoles(api, { tag: 'metrics', callers, keys, role: 'viewer' }, (scope) => {
    scope.get('/metrics', { schema: { summary: 'Metrics for Prometheus.' } }, async (_request, reply) =>
      reply.type(prometheusContentType).send(await readMetrics()),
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
