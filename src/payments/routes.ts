import { Type } from 'typebox';
import { PROVIDERS, type ProviderName } from '../contract/own-checkout.ts';
import { PaymentStart } from '../contract/payments.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { Choice, Line, Strict } from '../contract/schema.ts';
import type { Foundation } from '../feature/feature.ts';
import type { OrderLinks } from '../orders/links.ts';
import { wrongState } from '../orders/order.ts';
import { locateLinkedOrder, OrderParams, type OwnOrderParts } from '../orders/routes/locate-order.ts';
import { messageOf, Outage } from '../platform/errors.ts';
import { answer, problem } from '../platform/http/answers.ts';
import { type Api, AS_BUYER } from '../platform/http/api.ts';
import { type FastRoute, pathParameter } from '../platform/http/fast-route.ts';
import { readBody } from '../platform/http/request.ts';
import { type Log, throttled } from '../platform/log.ts';
import type { Desk } from './desk.ts';
import { deviceOf } from './payment.ts';
import type { Notification } from './provider.ts';
import type { Providers } from './providers.ts';
import { startPayment } from './start-payment.ts';

const MAX_NOTIFICATION_BYTES = 262_144;
const NO_SUCH_PROVIDER = problem(refuse('not_found', 'No such provider is set up.'));
const NOT_VERIFIED = problem(refuse('invalid_request', "The notification is not the provider's."));

interface PaymentRouteParts extends OwnOrderParts, Pick<Foundation, 'config' | 'publicUrl' | 'addressOf'> {
  desks: Map<ProviderName, Desk>;
  providers: Providers;
  links: OrderLinks;
}

export function paymentRoute(api: Api, parts: PaymentRouteParts): void {
  const { desks, providers, config, publicUrl, addressOf } = parts;

  /** A provider must send nobody to a site that the seller has not named. */
  function returnUrlOf(saleId: string, given = ''): string {
    const page = URL.canParse(given) ? new URL(given) : undefined;
    return page && config.corsOrigins.includes(page.origin)
      ? page.origin + page.pathname
      : `${publicUrl()}/s/${saleId}`;
  }

  api.post(
    '/v1/orders/:id/payments',
    {
      schema: {
        ...AS_BUYER,
        summary: 'Start paying my order, or confirm one that is free. Asking again gives the payment that is open.',
        params: OrderParams,
        body: Strict({
          provider: Choice(PROVIDERS),
          returnUrl: Type.Optional(Line(500, 'The page to come back to, if its origin is in FLASHGATE_CORS_ORIGINS.')),
          wechatCode: Type.Optional(Line(200, "The code that WeChat's log-in sent the buyer back with.")),
        }),
        response: { 200: PaymentStart },
      },
    },
    async ({ params, body: { provider, returnUrl, wechatCode }, headers, raw }, reply) => {
      const { sale, tags, order } = await locateLinkedOrder(parts, reply, params.id);
      if (!sale.payWith?.includes(provider)) throw invalid(`provider: this sale is not paid with ${provider}.`);
      if (order.state === 'queued') throw new Refused(wrongState(order));
      const desk = desks.get(provider);
      if (!desk) throw new Outage(`${provider} is not set up on this node. ${providers.faults.get(provider)}`);
      return startPayment(desk, sale, {
        ...tags,
        device: deviceOf(headers['user-agent']),
        buyerAddress: addressOf(raw, 'exact'),
        returnUrl: returnUrlOf(sale.id, returnUrl),
        wechatCode,
      });
    },
  );
}

/** A signature covers the body as it was sent, so this is a bare route. No guard applies, and it is never shed. */
export function notificationRoute(desks: Map<ProviderName, Desk>, log: Log): FastRoute {
  const warn = throttled(log.warn.bind(log));
  return {
    method: 'POST',
    path: '/v1/payments/{provider}/notifications',
    describe: {
      tags: ['providers'],
      summary: 'A payment provider reports here, in its own format.',
      parameters: [pathParameter('provider')],
      responses: { 200: { description: 'It has been stored.' } },
    },
    async handle({ req }, [name]) {
      const desk = desks.get(name as ProviderName);
      if (!desk) return NO_SUCH_PROVIDER;
      const body = await readBody(req, MAX_NOTIFICATION_BYTES, String);
      let notification: Notification;
      try {
        notification = checked(desk.provider.readNotification(body, req.headers));
      } catch (error) {
        warn({ provider: name, cause: messageOf(error).split(/[.\n]/)[0] }, 'A payment notification was refused.');
        return NOT_VERIFIED;
      }
      await desk.hear(notification);
      return answer(200, 'text/plain', 'no-store', desk.provider.acknowledgement);
    },
  };
}

function checked(notification: Notification): Notification {
  const { report, reversals = [], refundedInAll = '0' } = notification;
  const amounts = [
    refundedInAll,
    ...reversals.map(({ amount }) => amount),
    report?.state === 'paid' ? report.amount : '0',
  ];
  const isWhole =
    amounts.every((amount) => /^\d{1,12}(\.\d{1,4})?$/.test(amount)) && reversals.every(({ providerId }) => providerId);
  if (!isWhole || (report?.state === 'paid' && !/^[A-Z]{3}$/.test(report.currency)))
    throw new Error('It lacks an amount or an id.');
  return notification;
}
