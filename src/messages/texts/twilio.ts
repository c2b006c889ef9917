import type { Mailer } from '../mailer.ts';
import { type Account, handover, TIMEOUT_MS } from './provider.ts';

/** Sending is one form with a password, so it needs no SDK. */
export function twilio({ url, origin, username, password }: Account): Mailer {
  url.allowParameters(['from']);
  // A plus in a query is read as a space.
  const from = url.parameter('from')?.replace(/^ /, '+');
  if (!from) throw url.fault('needs ?from= and a number, a sender name or the SID of a messaging service.');
  return {
    async send({ to, short }) {
      try {
        const response = await fetch(`${origin}/2010-04-01/Accounts/${username}/Messages.json`, {
          method: 'POST',
          headers: { authorization: `Basic ${btoa(`${username}:${password}`)}` },
          body: new URLSearchParams({
            To: to,
            Body: short?.text ?? '',
            [/^MG\w{32}$/.test(from) ? 'MessagingServiceSid' : 'From']: from,
          }),
          signal: AbortSignal.timeout(TIMEOUT_MS),
        });
        const { sid, code, message } = (await response.json()) as { sid?: string; code?: number; message?: string };
        if (response.ok) return handover('sent', sid);
        return handover(response.status === 400 ? 'refused' : 'away', `${code}: ${message}`);
      } catch (error) {
        return handover('away', error);
      }
    },
    close() {},
  };
}
