import { Type } from 'typebox';
import type { ProviderName } from '../contract/own-checkout.ts';
import { PROVIDERS } from '../contract/own-checkout.ts';
import { PaymentStart, PaymentView } from '../contract/payments.ts';
import { Refused, refuse } from '../contract/refusals.ts';
import { Choice, Line, Strict } from '../contract/schema.ts';
import { formatTime } from '../contract/time.ts';
import { orderIdOf } from '../orders/order-id.ts';
import type { OwnOrderParts } from '../orders/routes/locate-order.ts';
import { locateOwnOrder, OrderParams } from '../orders/routes/locate-order.ts';
import { messageOf } from '../platform/errors.ts';
import { answer, problem } from '../platform/http/answers.ts';
import type { Api } from '../platform/http/api.ts';
import { AS_BUYER } from '../platform/http/api.ts';
import type { FastRoute } from '../platform/http/fast-route.ts';
import { pathParameter } from '../platform/http/fast-route.ts';
import { readBody } from '../platform/http/request.ts';
import type { Log } from '../platform/log.ts';
import { throttled } from '../platform/log.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../sales/find-sale.ts';
import { deviceOf, saleKeyOfPayment } from './payment.ts';
import type { Payments } from './payments.ts';
import type { Provider } from './provider.ts';
import type { Providers } from './providers.ts';
import type { PaymentQueries } from './queries.ts';

const MAX_NOTIFICATION_BYTES = 262_144;
const NO_SUCH_PROVIDER = problem(refuse('not_found', 'No such provider is set up.'));
const NOT_VERIFIED = problem(refuse('invalid_request', "The notification is not the provider's."));

export function paymentRoute(api: Api, parts: OwnOrderParts & { payments: Payments }): void {
  api.post(
    '/v1/orders/:id/payments',
    {
      schema: {
        ...AS_BUYER,
        summary: 'Start paying my order. Asking again gives the payment that is open.',
        params: OrderParams,
        body: Strict({
          provider: Choice(PROVIDERS),
          wechatCode: Type.Optional(Line(200, "The code that WeChat's log-in sent the buyer back with.")),
        }),
        response: { 200: PaymentStart },
      },
    },
    async ({ params, body: { provider, wechatCode }, headers }, reply) => {
      const { sale, tags, order, address } = await locateOwnOrder(parts, reply, params.id);
      return parts.payments.start(sale, {
        ...tags,
        buyer: order.buyer,
        provider,
        device: deviceOf(headers['user-agent']),
        buyerAddress: address,
        wechatCode,
      });
    },
  );
}

/** A signature covers the body as it was sent, so this is a bare route. No guard applies, and it is never shed. */
export function notificationRoute(payments: Payments, { ready }: Providers, log: Log): FastRoute {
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
    async handle({ req }, [given]) {
      const name = given as ProviderName;
      const provider = ready.get(name);
      if (!provider) return NO_SUCH_PROVIDER;
      const body = await readBody(req, MAX_NOTIFICATION_BYTES, String);
      let notification: ReturnType<Provider['readNotification']>;
      try {
        notification = provider.readNotification(body, req.headers);
      } catch (error) {
        warn({ provider: name, cause: messageOf(error).split(/[.\n]/)[0] }, 'A payment notification was refused.');
        return NOT_VERIFIED;
      }
      if (notification) await payments.record(name, notification.id, notification.report);
      return answer(200, 'text/plain', 'no-store', provider.acknowledgement);
    },
  };
}

export function operatorPaymentRoutes(api: Api, catalog: Catalog, payments: Payments, queries: PaymentQueries): void {
  api.get(
    '/v1/admin/sales/:sale/payments',
    {
      schema: {
        'x-role': 'support',
        summary: 'The refunds that are under way, and the latest other payments.',
        params: SaleParams,
        response: { 200: Type.Object({ payments: Type.Array(PaymentView) }) },
      },
    },
    async ({ params }) => {
      const sale = await findSaleOrDraft(catalog, params.sale);
      const listed = (await queries.listPayments(sale.id)).map((payment) => {
        const { id, provider, state, amount, currency, fault, createdAt } = payment;
        return {
          id,
          order: orderIdOf(sale.id, payment),
          provider,
          state,
          amount,
          currency,
          fault: fault ?? undefined,
          createdAt: formatTime(createdAt),
        };
      });
      return { payments: listed };
    },
  );

  api.post(
    '/v1/admin/sales/:sale/payments/:id/refunded',
    {
      schema: {
        'x-role': 'support',
        summary: 'Stop trying a refund that fails, because the money has gone back another way.',
        params: Type.Object({ sale: Type.String(), id: Type.String() }),
        response: { 200: Type.Object({}) },
      },
    },
    async ({ params }) => {
      const sale = await findSaleOrDraft(catalog, params.sale);
      const payment = saleKeyOfPayment(params.id) !== undefined && (await queries.readPayment(sale.id, params.id));
      if (!payment) throw new Refused(refuse('not_found', 'There is no such payment.'));
      if (payment.state !== 'refunding' || !payment.fault)
        throw new Refused(refuse('wrong_state', 'No refund of this payment is failing.'));
      await payments.record(payment.provider, payment.id, { state: 'refunded' });
      return {};
    },
  );
}
