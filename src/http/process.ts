import Type from 'typebox';
import type { Api } from './api.ts';
import type { Services } from './services.ts';

const response = { 200: Type.Object({ status: Type.Literal('ok') }) };
const OK = { status: 'ok' } as const;

export function processRoutes(api: Api, { checkReady }: Services): void {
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
