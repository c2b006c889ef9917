import { Type } from 'typebox';
import { parseMoney } from '../contract/money.ts';
import { PROVIDERS, type ProviderName } from '../contract/own-checkout.ts';
import { PaymentCheck, PaymentView, UnexplainedPayment } from '../contract/payments.ts';
import { orThrow, Refused, refuse } from '../contract/refusals.ts';
import { Choice, Money, Strict } from '../contract/schema.ts';
import type { Api } from '../platform/http/api.ts';
import type { Catalog } from '../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../sales/find-sale.ts';
import { announced, type DeskParts } from './desk.ts';
import { decimalsOf, type Payment, saleKeyOfPayment } from './payment.ts';
import type { PaymentQueries } from './queries.ts';

const NO_SUCH_PAYMENT = new Refused(refuse('not_found', 'There is no such payment.'));
const PaymentParams = Type.Object({ sale: Type.String(), id: Type.String() });
const DONE = { 200: Type.Object({}) };

interface Parts extends DeskParts {
  catalog: Catalog;
  bulk: PaymentQueries;
  ready: ProviderName[];
  check(): Promise<PaymentCheck[]>;
}

export function operatorPaymentRoutes(api: Api, parts: Parts): void {
  const { catalog, queries, bulk, settlements, clock, ready, check } = parts;

  async function findPayment({ sale, id }: { sale: string; id: string }): Promise<Payment> {
    const saleId = (await findSaleOrDraft(catalog, sale)).id;
    const payment = saleKeyOfPayment(id) !== undefined && (await bulk.readPayment(saleId, id));
    if (!payment) throw NO_SUCH_PAYMENT;
    return payment;
  }

  api.get(
    '/v1/admin/payment-providers',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'The providers that are set up, and so can be in payWith.',
        response: { 200: Type.Object({ ready: Type.Array(Choice(PROVIDERS)) }) },
      },
    },
    async () => ({ ready }),
  );

  api.get(
    '/v1/admin/sales/:sale/payments',
    {
      schema: {
        'x-role': 'support',
        summary: 'The payments that need someone, and those that have changed last.',
        params: SaleParams,
        response: { 200: Type.Object({ payments: Type.Array(PaymentView) }) },
      },
    },
    async ({ params }) => ({
      payments: await bulk.listPayments((await findSaleOrDraft(catalog, params.sale)).id, clock.now()),
    }),
  );

  api.post(
    '/v1/admin/sales/:sale/payments/:id/refunded',
    {
      schema: {
        'x-role': 'support',
        summary: 'Say that a refund which fails or is in doubt has been made another way.',
        params: PaymentParams,
        body: Strict({ amount: Type.Optional(Money) }),
        response: DONE,
      },
    },
    async ({ params, body: { amount } }) => {
      const payment = await findPayment(params);
      const units = amount ? parseMoney('amount', amount, decimalsOf(payment)) : null;
      orThrow((await announced(settlements, await queries.noteRefundedByHand(payment, units, clock.now()))) ?? {});
      return {};
    },
  );

  api.post(
    '/v1/admin/sales/:sale/payments/:id/retry',
    {
      schema: {
        'x-role': 'support',
        summary: 'Send what is owed of a payment now, also if it was in doubt.',
        params: PaymentParams,
        response: DONE,
      },
    },
    async ({ params }) => {
      await announced(settlements, await queries.refundNow(await findPayment(params), clock.now()));
      return {};
    },
  );

  api.get(
    '/v1/admin/unexplained-payments',
    {
      schema: {
        'x-role': 'support',
        summary: 'Money that a provider has taken, and that matches no payment.',
        response: { 200: Type.Object({ payments: Type.Array(UnexplainedPayment) }) },
      },
    },
    async () => ({ payments: await bulk.listUnexplained() }),
  );

  api.delete(
    '/v1/admin/unexplained-payments/:id',
    {
      schema: {
        'x-role': 'support',
        summary: 'Say that it has been dealt with. This moves no money.',
        params: Type.Object({ id: Type.String() }),
        response: DONE,
      },
    },
    async ({ params: { id } }) => {
      if (saleKeyOfPayment(id) === undefined || !(await queries.dismissUnexplained(id, clock.now())))
        throw NO_SUCH_PAYMENT;
      return {};
    },
  );

  api.post(
    '/v1/admin/payment-checks',
    {
      schema: {
        'x-role': 'manager',
        summary: 'Start, read and close a small payment at each provider that is set up.',
        response: { 200: Type.Object({ checks: Type.Array(PaymentCheck) }) },
      },
    },
    async () => ({ checks: await check() }),
  );
}
