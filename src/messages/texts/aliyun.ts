import RPCClient from '@alicloud/pop-core';
import { TEXT_KINDS, textKindOf } from '../../contract/messages.ts';
import { codeOf } from '../../platform/errors.ts';
import type { Handover, Mailer } from '../mailer.ts';
import { type Account, handover, TIMEOUT_MS } from './provider.ts';

const MAX_VALUE_LENGTH = 35;
const ACCOUNT_FAULT = /^isv\.(OUT_OF_SERVICE|AMOUNT_NOT_ENOUGH|ACCOUNT_|PRODUCT_UN|SMS_SIGNATURE_)/;

/** Aliyun limits each number by the minute, the hour and the day. A fault of the account concerns every message. */
function outcomeOf(code: string): Handover['outcome'] {
  if (code === 'isv.BUSINESS_LIMIT_CONTROL') return 'deferred';
  return code.startsWith('isv.') && !ACCOUNT_FAULT.test(code) ? 'refused' : 'away';
}

export function aliyun({ url, origin, username, password }: Account): Mailer {
  url.allowParameters(['sign', ...Object.values(TEXT_KINDS)]);
  if (!url.parameter('sign') || !url.parameter('code'))
    throw url.fault('needs the approved signature as sign=, and a template as code=SMS_….');
  const client = new RPCClient({
    endpoint: origin,
    apiVersion: '2017-05-25',
    accessKeyId: username,
    accessKeySecret: password,
  });
  return {
    async send({ type, to, short }) {
      const template = url.parameter(textKindOf(type) ?? '');
      if (!template) return handover('refused', `FLASHGATE_SMS_URL has no template for ${textKindOf(type)}.`);
      const values = Object.entries(short?.values ?? {}).map(([name, value]) => [
        name,
        [...value].slice(0, MAX_VALUE_LENGTH).join(''),
      ]);
      const parameters = {
        PhoneNumbers: to.replace(/^\+(86)?/, ''),
        SignName: url.parameter('sign'),
        TemplateCode: template,
        TemplateParam: JSON.stringify(Object.fromEntries(values)),
      };
      return client.request<{ BizId: string }>('SendSms', parameters, { method: 'POST', timeout: TIMEOUT_MS }).then(
        ({ BizId }) => handover('sent', BizId),
        (error) =>
          handover(
            outcomeOf(String(codeOf(error))),
            `${codeOf(error) ?? error.name}: ${error.data?.Message ?? 'no answer'}`,
          ),
      );
    },
    close() {},
  };
}
