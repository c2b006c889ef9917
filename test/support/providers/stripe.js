import { createHmac } from 'node:crypto';
import { useStandIn } from './stand-in.js';

const KEY = 'sk_test_notARealKey';
const WEBHOOK_SECRET = 'whsec_notARealSecret';

const json = (call, value, status = 200) => ({
  call,
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});
const failure = (status, message, code) =>
  json('failure', { error: { type: 'invalid_request_error', message, code } }, status);

function sessionOf({ id, cents, state, currency, pageUrl, isDebit }) {
  const status =
    isDebit && state === 'open' ? 'complete' : { open: 'open', paid: 'complete', closed: 'expired' }[state];
  return {
    id: `cs_${id}`,
    object: 'checkout.session',
    client_reference_id: id,
    amount_total: cents,
    currency,
    status,
    payment_status: state === 'paid' ? 'paid' : 'unpaid',
    payment_intent: status === 'complete' ? `pi_${id}` : null,
    url: status === 'open' ? pageUrl : null,
  };
}

function createSession(form, standIn) {
  const lifetime = form.get('expires_at') - Date.now() / 1000;
  if (form.get('mode') !== 'payment' || lifetime < 1800 || lifetime > 86_400)
    return failure(400, 'Invalid mode or expires_at');
  let cents = 0;
  for (let line = 0; form.has(`line_items[${line}][quantity]`); line++) {
    cents += form.get(`line_items[${line}][quantity]`) * form.get(`line_items[${line}][price_data][unit_amount]`);
  }
  const id = form.get('client_reference_id');
  const fields = {
    cents,
    currency: form.get('line_items[0][price_data][currency]'),
    returnUrl: form.get('success_url'),
  };
  return json('start', sessionOf(standIn.add(id, { ...fields, pageUrl: standIn.pageOf({ id }) })));
}

function answer({ method, url, headers, body }, standIn) {
  if (headers.authorization !== `Bearer ${KEY}`) return failure(401, 'Invalid API Key provided');
  const form = new URLSearchParams(body);
  const route = `${method} ${url.pathname.replace(/(cs|re)_\w+/, ':id')}`;
  if (route === 'POST /v1/checkout/sessions') return createSession(form, standIn);
  const payment = standIn.payments.get(/(?:cs|pi|re)_(\w+)/.exec(form.get('payment_intent') ?? url.pathname)?.[1]);
  if (!payment) return failure(404, 'No such object', 'resource_missing');
  if (route === 'GET /v1/checkout/sessions/:id') return json('ask', sessionOf(payment));
  if (route === 'POST /v1/checkout/sessions/:id/expire') {
    if (sessionOf(payment).status !== 'open') return failure(400, 'Only open sessions can be expired');
    return json('close', sessionOf(Object.assign(payment, { state: 'closed' })));
  }
  if (route === 'GET /v1/refunds/:id') return json('ask', { id: `re_${payment.id}`, status: 'succeeded' });
  if (standIn.refusesRefunds || payment.state !== 'paid')
    return failure(400, 'Insufficient funds', 'balance_insufficient');
  payment.refunds.add(headers['idempotency-key']);
  return json('refund', { id: `re_${payment.id}`, status: 'pending' });
}

function notificationOf(payment, isForged) {
  const type = payment.state === 'closed' ? 'checkout.session.expired' : 'checkout.session.completed';
  // Real events are indented, and longer than most bodies that Flashgate takes.
  const body = JSON.stringify(
    { object: 'event', type, data: { object: { ...sessionOf(payment), padding: ' '.repeat(9000) } } },
    null,
    2,
  );
  const time = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', isForged ? 'whsec_another' : WEBHOOK_SECRET)
    .update(`${time}.${body}`)
    .digest('hex');
  return { body, headers: { 'content-type': 'application/json', 'stripe-signature': `t=${time},v1=${signature}` } };
}

export const useStripe = () =>
  useStandIn({
    answer,
    notificationOf,
    envFor: (url) => ({
      FLASHGATE_STRIPE_KEY: KEY,
      FLASHGATE_STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET,
      FLASHGATE_STRIPE_URL: url,
    }),
  });
