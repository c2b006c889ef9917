import Type from 'typebox';
import { DeadLetter } from '../../sale/views.ts';
import type { Api } from '../api.ts';
import type { Services } from '../services.ts';

export function deadLetterRoutes(api: Api, { ledgers: { ledger } }: Services): void {
  const response = { 200: Type.Object({ deadLetters: Type.Array(DeadLetter) }) };

  api.get(
    '/v1/admin/dead-letters',
    { schema: { summary: 'The latest purchases that could not be recorded.', response } },
    async () => ({ deadLetters: await ledger.listDeadLetters() }),
  );

  api.delete('/v1/admin/dead-letters', { schema: { summary: 'Dismiss them all.', response } }, async () => {
    await ledger.dismissDeadLetters();
    return { deadLetters: [] };
  });
}
