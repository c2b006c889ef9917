import Type from 'typebox';
import { DeadLetter } from '../../contract/views.ts';
import type { Api } from '../../platform/http/api.ts';
import type { OrderQueries } from '../queries.ts';

export function deadLetterRoutes(api: Api, queries: OrderQueries): void {
  const response = { 200: Type.Object({ deadLetters: Type.Array(DeadLetter) }) };

  api.get(
    '/v1/admin/dead-letters',
    { schema: { 'x-role': 'support', summary: 'The latest purchases that could not be recorded.', response } },
    async () => ({ deadLetters: await queries.listDeadLetters() }),
  );

  api.delete(
    '/v1/admin/dead-letters',
    { schema: { 'x-role': 'manager', summary: 'Dismiss them all.', response } },
    async () => {
      await queries.dismissDeadLetters();
      return { deadLetters: [] };
    },
  );
}
