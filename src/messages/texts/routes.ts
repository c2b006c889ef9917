import Type from 'typebox';
import { ADDRESS_TABLE } from '../../contract/address-table.ts';
import { TextSettings, TextsView } from '../../contract/mail.ts';
import { invalid, Refused, refuse } from '../../contract/refusals.ts';
import { Strict, Typed } from '../../contract/schema.ts';
import type { Api } from '../../platform/http/api.ts';
import type { SettingsFeature } from '../../settings/feature.ts';
import { noteChanges } from '../../staff/action-log.ts';
import type { Texts } from './texts.ts';

const PATH = '/v1/admin/texts';
/** An approved template takes only a code, so the test is one. */
const TEST = {
  id: 'test',
  type: 'sign_in',
  subject: '',
  text: '',
  html: '',
  stopUrl: undefined,
  short: { text: 'Flashgate test: 123456', values: { code: '123456' } },
} as const;

export function textRoutes(api: Api, texts: Texts, settings: SettingsFeature): void {
  const view = async () => ({
    ...(await texts.settings()),
    isSetUp: texts.isSetUp,
    sentToday: await texts.sentToday(),
  });

  api.get(
    PATH,
    {
      schema: {
        'x-role': 'viewer',
        summary: 'Where text messages may go, and how many.',
        response: { 200: TextsView },
      },
    },
    view,
  );

  api.put(
    PATH,
    { schema: { 'x-role': 'owner', summary: 'Set those.', body: TextSettings, response: { 200: TextsView } } },
    async (request) => {
      const countries = [...new Set(request.body.countries.map((code) => code.toUpperCase()))];
      const unknown = countries.find((code) => !(code in ADDRESS_TABLE));
      if (unknown) throw invalid(`countries: "${unknown}" is no country.`);
      await settings.save({ texts: { ...request.body, countries } });
      noteChanges(request, [`countries: ${countries.join(', ')}`, `perDay: ${request.body.perDay}`]);
      return view();
    },
  );

  api.post(
    `${PATH}/tests`,
    {
      schema: {
        'x-role': 'manager',
        summary: "Send a test message now, and give the provider's answer.",
        body: Strict({ phone: Typed(40) }),
        response: { 200: Type.Object({ isSent: Type.Boolean(), result: Type.String() }) },
      },
    },
    async ({ body }) => {
      if (!texts.isSetUp) throw new Refused(refuse('wrong_state', 'FLASHGATE_SMS_URL is not set.'));
      const { outcome, result } = await texts.send({ ...TEST, to: await texts.readNumber(body.phone) });
      return { isSent: outcome === 'sent', result };
    },
  );
}
