import { Webhook } from 'standardwebhooks';

/** Signs and verifies Standard Webhooks. The library wants the padding that generators of secrets often leave out. */
export function webhookSigner(secret: string): Webhook {
  const key = secret.replace(/^whsec_|=+$/g, '');
  return new Webhook(key.padEnd(Math.ceil(key.length / 4) * 4, '='));
}
