import Type from 'typebox';
import { ActionView } from '../contract/admin-views.ts';
import { Strict, Time } from '../contract/schema.ts';
import { formatTime, parseTime } from '../contract/time.ts';
import type { Api } from '../platform/http/api.ts';
import { ACTIONS_PER_PAGE, type StaffQueries } from './queries.ts';

export function actionLogRoutes(api: Api, queries: StaffQueries): void {
  api.get(
    '/v1/admin/actions',
    {
      schema: {
        summary: `What was changed with the admin key: the latest ${ACTIONS_PER_PAGE}.`,
        querystring: Strict({ before: Type.Optional(Time) }),
        response: { 200: Type.Object({ actions: Type.Array(ActionView), next: Type.Optional(Time) }) },
      },
    },
    async ({ query }) => {
      const rows = await queries.listActions(
        query.before ? parseTime('before', query.before) : Number.MAX_SAFE_INTEGER,
      );
      const last = rows[ACTIONS_PER_PAGE - 1];
      return {
        next: last && formatTime(last.at),
        actions: rows.map(({ at, operator, address, action }) => ({
          at: formatTime(at),
          operator,
          address,
          ...JSON.parse(action),
        })),
      };
    },
  );
}
