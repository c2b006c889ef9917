import Type from 'typebox';
import { RuleEdit, Rules } from '../../contract/rules.ts';
import { Strict } from '../../contract/schema.ts';
import type { Api } from '../../platform/http/api.ts';
import { noteChanges } from '../../staff/action-log.ts';
import type { Policies } from '../policy.ts';

const MAX_RULES_BYTES = 65_536;
const Mode = Strict({
  essentialOnly: Type.Boolean({ description: 'Statistics, exports and sign-ups give way, as under pressure.' }),
});

export function ruleRoutes(api: Api, policies: Policies): void {
  api.get(
    '/v1/admin/rules',
    { schema: { 'x-role': 'viewer', summary: 'Read the traffic rules.', response: { 200: Rules } } },
    async () => ({
      rules: (await policies.get()).rules,
    }),
  );

  api.put(
    '/v1/admin/rules',
    {
      bodyLimit: MAX_RULES_BYTES,
      schema: { 'x-role': 'manager', summary: 'Replace the traffic rules.', body: Rules, response: { 200: Rules } },
    },
    async (request) => {
      const { body } = request;
      noteChanges(request, [JSON.stringify(body)]);
      await policies.setRules(body.rules);
      return body;
    },
  );

  api.patch(
    '/v1/admin/rules',
    {
      bodyLimit: MAX_RULES_BYTES,
      schema: {
        'x-role': 'manager',
        summary: 'Add, change or remove single rules.',
        body: RuleEdit,
        response: { 200: Rules },
      },
    },
    async (request) => {
      const { body } = request;
      noteChanges(request, [JSON.stringify(body)]);
      await policies.editRules(body);
      return { rules: (await policies.get()).rules };
    },
  );

  api.get(
    '/v1/admin/mode',
    { schema: { 'x-role': 'viewer', summary: 'Whether only essential work is forced.', response: { 200: Mode } } },
    async () => ({
      essentialOnly: (await policies.get()).essentialOnly,
    }),
  );

  api.put(
    '/v1/admin/mode',
    { schema: { 'x-role': 'manager', summary: 'Force or end that mode.', body: Mode, response: { 200: Mode } } },
    async (request) => {
      const { body } = request;
      noteChanges(request, [JSON.stringify(body)]);
      await policies.setEssentialOnly(body.essentialOnly);
      return body;
    },
  );
}
