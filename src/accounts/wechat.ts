import { invalid } from '../contract/refusals.ts';
import type { OfficialAccount } from '../platform/config.ts';
import { Outage } from '../platform/errors.ts';

const TIMEOUT_MS = 10_000;
/** WeChat gives these for a code that is wrong, used or too old. Any other fault is not the visitor's. */
const BAD_CODE = [40029, 40163, 42003];

export const loginUrlOf = ({ appId, url = 'https://open.weixin.qq.com' }: OfficialAccount) =>
  `${url}/connect/oauth2/authorize?appid=${appId}`;

/** Trades the code that WeChat's log-in sent a visitor back with for their id at this Official Account. */
export async function openIdOf(
  { appId, appSecret, url = 'https://api.weixin.qq.com' }: OfficialAccount,
  code: string,
): Promise<string> {
  const query = new URLSearchParams({ appid: appId, secret: appSecret, code, grant_type: 'authorization_code' });
  const { openid, errcode } = await fetch(`${url}/sns/oauth2/access_token?${query}`, {
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((answer) => answer.json() as Promise<{ openid?: string; errcode?: number }>)
    // The error may quote the address, which holds the secret.
    .catch(() => Promise.reject(new Outage("WeChat's log-in does not answer.")));
  if (openid) return openid;
  throw BAD_CODE.includes(errcode ?? 0)
    ? invalid(`WeChat's code was not accepted (${errcode}).`)
    : new Outage(`WeChat's log-in fails with ${errcode}.`);
}
