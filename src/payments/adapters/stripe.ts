import Stripe from 'stripe';
import { codeOf } from '../../platform/errors.ts';
import { refundNumberOf } from '../payment.ts';
import type { Checkout, Provider, Report } from '../provider.ts';
import { PROVIDER_TIMEOUT_MS } from '../provider.ts';
import type { ProviderSettings } from '../settings.ts';
import { faultAtStripe, fromStripeUnits, toStripeUnits } from './stripe-money.ts';

/** Stripe lets a Checkout page live from 30 minutes to a day. So a short hold's end must expire it. */
const LIFETIME_MS = { shortest: 3_600_000, longest: 23 * 3_600_000 };

export function create(settings: ProviderSettings): Provider {
  const key = settings.text(
    'FLASHGATE_STRIPE_KEY',
    /^[sr]k_(test|live)_\S+$/,
    'a secret key, which begins with sk_ or rk_',
  );
  const webhookSecret = settings.text(
    'FLASHGATE_STRIPE_WEBHOOK_SECRET',
    /^whsec_\S+$/,
    "the endpoint's secret, which begins with whsec_",
  );
  const url = settings.url('FLASHGATE_STRIPE_URL');
  if (key.includes('_live_')) settings.requirePublicUrl();
  const protocol = url?.protocol === 'http:' ? 'http' : 'https';
  const stripe = new Stripe(key, {
    ...(url && { protocol, host: url.hostname, port: url.port || (protocol === 'http' ? 80 : 443) }),
    timeout: PROVIDER_TIMEOUT_MS,
    maxNetworkRetries: 0,
    telemetry: false,
  });
  const { sessions } = stripe.checkout;

  return {
    faultIn: faultAtStripe,
    acknowledgement: '',

    async start(checkout) {
      const { id, providerId } = checkout.payment;
      const session = await (providerId
        ? sessions.retrieve(providerId)
        : sessions.create(sessionOf(checkout), { idempotencyKey: id }));
      // A session that has ended has no page any more, and the sale's page will soon say how it ended.
      return { url: session.url ?? checkout.returnUrl, providerId: session.id };
    },

    readNotification(body, headers) {
      const event = stripe.webhooks.constructEvent(body, String(headers['stripe-signature']), webhookSecret);
      if (!event.type.startsWith('checkout.session.')) return undefined;
      const session = event.data.object as Stripe.Checkout.Session;
      const hasFailed = event.type === 'checkout.session.async_payment_failed';
      return { id: session.client_reference_id ?? '', report: hasFailed ? { state: 'closed' } : reportOf(session) };
    },

    // A session whose id was never stored was never shown to the buyer.
    ask: async ({ providerId }) =>
      providerId ? reportOf(await sessions.retrieve(providerId, { expand: ['payment_intent'] })) : { state: 'open' },

    async close({ providerId }) {
      if (!providerId) return { state: 'closed' };
      const session = await sessions.retrieve(providerId);
      return reportOf(session.status === 'open' ? await sessions.expire(providerId) : session);
    },

    async refund(payment) {
      const { refundId, chargeId } = payment;
      try {
        const { id, status, failure_reason } = await (refundId
          ? stripe.refunds.retrieve(refundId)
          : stripe.refunds.create({ payment_intent: chargeId ?? '' }, { idempotencyKey: refundNumberOf(payment) }));
        if (status === 'failed' || status === 'canceled')
          throw new Error(`The refund ${id} is ${status}: ${failure_reason}`);
        return status === 'succeeded' ? { state: 'refunded' } : { state: 'refunding', refundId: id };
      } catch (error) {
        // An idempotency key is forgotten after a day, and someone may also have refunded it at Stripe.
        if (codeOf(error) === 'charge_already_refunded') return { state: 'refunded' };
        throw error;
      }
    },
  };
}

/** A repeat must send the same parameters, so nothing here depends on the present time. */
function sessionOf({ payment, order, saleName, returnUrl }: Checkout): Stripe.Checkout.SessionCreateParams {
  const { id, currency, createdAt, expiresAt } = payment;
  const lines = [
    ...order.lines,
    ...(order.shippingFee ? [{ name: 'Shipping', quantity: 1, unitPrice: order.shippingFee }] : []),
  ];
  const lifetimeMs = Math.min(LIFETIME_MS.longest, Math.max(LIFETIME_MS.shortest, expiresAt - createdAt));
  return {
    mode: 'payment',
    client_reference_id: id,
    line_items: lines.map(({ name, quantity, unitPrice }) => ({
      quantity,
      price_data: {
        currency: currency.toLowerCase(),
        unit_amount: toStripeUnits(unitPrice, currency),
        product_data: { name },
      },
    })),
    payment_intent_data: { description: `${saleName} ${order.number}`, metadata: { order: order.id, payment: id } },
    adaptive_pricing: { enabled: false },
    expires_at: Math.floor((createdAt + lifetimeMs) / 1000),
    success_url: returnUrl,
    cancel_url: returnUrl,
  };
}

/** A complete session is not yet paid if its buyer chose a slow method, such as a bank debit. */
function reportOf({
  status,
  payment_status,
  payment_intent: intent,
  amount_total,
  currency,
}: Stripe.Checkout.Session): Report {
  const code = String(currency).toUpperCase();
  if (payment_status === 'paid') {
    const chargeId = typeof intent === 'string' ? intent : (intent?.id ?? '');
    return { state: 'paid', amount: fromStripeUnits(amount_total ?? 0, code), currency: code, chargeId };
  }
  const hasFailed =
    typeof intent === 'object' && (intent?.status === 'requires_payment_method' || intent?.status === 'canceled');
  return { state: status === 'expired' || (status === 'complete' && hasFailed) ? 'closed' : 'open' };
}
