import { createHmac } from 'node:crypto';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { codeOf } from './errors.ts';

export interface Receiver {
  url: string;
  /** `whsec_`, then base64. */
  secret: string;
}

export const WEBHOOK_TIMEOUT_MS = 10_000;

/** One Standard Webhooks request, signed for this moment. The result never quotes the URL, which may hold a password. */
export function postWebhook(
  { url, secret }: Receiver,
  id: string,
  body: string,
  now: number,
): Promise<{ isDelivered: boolean; result: string }> {
  const timestamp = Math.floor(now / 1000);
  const key = Buffer.from(secret.slice('whsec_'.length), 'base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  };
  return new Promise((resolve) => {
    const request = (url.startsWith('https:') ? httpsRequest : httpRequest)(
      url,
      { method: 'POST', headers },
      (response) => {
        const { statusCode = 0 } = response.on('error', () => {}).resume();
        resolve({ isDelivered: statusCode >= 200 && statusCode < 300, result: `HTTP ${statusCode}` });
      },
    );
    const deadline = setTimeout(() => request.destroy(new Error()), WEBHOOK_TIMEOUT_MS).unref();
    request.on('error', (error) => resolve({ isDelivered: false, result: codeOf(error) || 'No answer in time' }));
    request.on('close', () => clearTimeout(deadline)).end(body);
  });
}
