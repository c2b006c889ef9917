// No server of Stripe, Alipay or WeChat Pay can be run in a test. These stand-ins are written from their published
// APIs. The real SDKs talk to them, and each side checks the other's signatures.
import { generateKeyPairSync, sign, verify } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { http } from '../flashgate.js';
import { useServer } from '../loopback.js';

export function rsaKeys() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return {
    privateKey,
    publicKey,
    sign: (message) => sign('sha256', Buffer.from(message), privateKey).toString('base64'),
    verifies: (message, signature = '') =>
      verify('sha256', Buffer.from(message), publicKey, Buffer.from(signature, 'base64')),
  };
}

/**
 * Holds what all three have in common: the money, a page to pay on, and faults. A payment has `cents`, a `state` of open,
 * paid or closed, and `refunds`. `protocol` gives the provider's own `answer` to a call, and its `notificationOf` a payment.
 */
export async function useStandIn(protocol) {
  const payments = new Map();
  const standIn = {
    payments,
    isAway: false,
    refusesRefunds: false,
    /** This is awaited after a call has had its effect, and before it is answered. */
    afterCall: undefined,
    notify(payment, { isForged = false } = {}) {
      const { body, headers } = protocol.notificationOf(payment, isForged);
      return http('POST', payment.notifyUrl ?? standIn.notifyUrl, { body, headers });
    },
    pay(payment, cents = payment.cents) {
      if (payment.state !== 'open') throw new Error(`The payment is ${payment.state}.`);
      return Object.assign(payment, { state: 'paid', cents });
    },
    /** Gives what was taken for these payments, less what was refunded. */
    kept: (some) =>
      some.reduce((sum, { state, cents, refunds }) => sum + (state === 'paid' ? cents * (1 - refunds.size) : 0), 0),
    add(id, fields) {
      if (!payments.has(id)) payments.set(id, { id, state: 'open', refunds: new Set(), ...fields });
      return payments.get(id);
    },
  };

  async function answer(request) {
    const url = new URL(request.url, standIn.url);
    const body = await text(request);
    const payment = url.pathname === '/pay' && payments.get(url.searchParams.get('id'));
    if (payment && request.method === 'GET') {
      return {
        headers: { 'content-type': 'text/html' },
        body: `<form method="post"><button>Pay ${payment.cents} cents</button></form>`,
      };
    }
    if (payment) {
      await standIn.notify(standIn.pay(payment));
      return { status: 303, headers: { location: url.searchParams.get('redirect_url') ?? payment.returnUrl } };
    }
    if (standIn.isAway) return { status: 502, body: 'Bad gateway' };
    const result = protocol.answer({ method: request.method, url, headers: request.headers, body }, standIn);
    await standIn.afterCall?.(result.call);
    return result;
  }

  const { url } = await useServer(async (request, response) => {
    const { status = 200, headers, body } = await answer(request);
    response.writeHead(status, headers).end(body);
  });
  return Object.assign(standIn, { url, env: protocol.envFor(url), pageOf: ({ id }) => `${url}/pay?id=${id}` });
}
