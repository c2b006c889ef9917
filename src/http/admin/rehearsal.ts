import Type from 'typebox';
import { REHEARSAL_PREFIX } from '../../admission/identity.ts';
import { Strict, Whole } from '../../sale/schema.ts';
import { noteChanges } from '../action-log.ts';
import type { Api } from '../api.ts';
import type { Services } from '../services.ts';

export function rehearsalRoutes(api: Api, { admission, clock }: Services): void {
  const schema = {
    summary: 'Tokens of simulated buyers, who can buy only in a rehearsal sale.',
    body: Strict({ from: Whole(0, 1e12, "The first buyer's number."), count: Whole(1, 1000) }),
    response: { 200: Type.Object({ tokens: Type.Array(Type.String()) }) },
  };
  api.post('/v1/admin/simulated-buyers', { schema }, async (request) => {
    const { from, count } = request.body;
    noteChanges(request, 'nothing');
    const tokenOf = (index: number) =>
      admission.identity.startSession(`${REHEARSAL_PREFIX}${from + index}`, clock()).token;
    return { tokens: Array.from({ length: count }, (_token, index) => tokenOf(index)) };
  });
}
