import { codeOf } from '../../platform/errors.ts';
import { StoreUrl } from '../../platform/store-url.ts';
import type { Mailer } from '../mailer.ts';

const FORMS =
  'aliyun://KEY_ID:SECRET@dysmsapi.aliyuncs.com?sign=…&code=SMS_… or twilio://ACCOUNT_SID:TOKEN@api.twilio.com?from=…';

export async function loadTexter(text: string): Promise<Mailer> {
  const url = new StoreUrl('FLASHGATE_SMS_URL', text, FORMS);
  const [{ host, port }] = url.hosts;
  if (!url.login?.password || !['aliyun', 'twilio'].includes(url.scheme)) throw url.fault(`must be ${FORMS}`);
  const account = {
    url,
    origin: `${url.isOnThisMachine ? 'http' : 'https'}://${host}${port ? `:${port}` : ''}`,
    ...url.login,
  };
  if (url.scheme === 'twilio') return (await import('./twilio.ts')).twilio(account);
  const { aliyun } = await import('./aliyun.ts').catch((error) =>
    Promise.reject(
      codeOf(error) === 'ERR_MODULE_NOT_FOUND'
        ? url.fault('needs `npm install @alicloud/pop-core` beside flashgate.')
        : error,
    ),
  );
  return aliyun(account);
}
