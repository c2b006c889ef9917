import { hash } from 'node:crypto';
import type { PaymentStart } from '../contract/payments.ts';
import { orThrow, Refused } from '../contract/refusals.ts';
import { viewOrder } from '../orders/order.ts';
import type { Tags } from '../orders/order-id.ts';
import { Outage, Overload } from '../platform/errors.ts';
import type { Sale } from '../sales/sale.ts';
import type { Desk } from './desk.ts';
import type { Device } from './payment.ts';
import { type Checkout, faultOf } from './provider.ts';

const WAS_CLOSED = 'A payment was closed while it was being started.';

export interface PaymentRequest extends Tags, Pick<Checkout, 'buyerAddress' | 'wechatCode' | 'returnUrl'> {
  device: Device;
}

export async function startPayment(desk: Desk, sale: Sale, request: PaymentRequest): Promise<PaymentStart> {
  const { name, provider, budget } = desk;
  const { queries } = desk.parts;
  const { buyerTag, orderTag, device, ...given } = request;
  // The hash is too short to tell anyone's network address.
  const parameters = [device, sale.name, given.returnUrl, device === 'phone' && given.buyerAddress];
  const startKey = provider.hasOnePage ? null : hash('sha256', JSON.stringify(parameters)).slice(0, 4);
  const opening = queries.openPayment(
    sale.id,
    { buyerTag, orderTag, provider: name, device, startKey },
    desk.situation,
  );
  const { payment, order, details } = orThrow(await desk.store(opening));
  if (!payment) return { url: given.returnUrl };

  const keep = async (providerId: string) =>
    (await desk.store(queries.keepProviderId(payment, providerId, desk.situation))) ??
    Promise.reject(new Error(WAS_CLOSED));
  const checkout = {
    ...given,
    payment,
    details,
    keep,
    order: viewOrder(sale, order),
    saleName: sale.name,
    notifyUrl: desk.notifyUrl,
  };
  const { providerId = null, ...start } = await provider
    .start(checkout, budget.paceOf('start'))
    .catch(async (error) => {
      if (error instanceof Refused) throw error;
      if (desk.noteFailure(error) === 'limited') throw new Overload('Too many payments are being started.');
      await desk.store(queries.noteFailedStart(payment, faultOf(error), desk.situation));
      throw new Outage(`${name}: ${faultOf(error)}`);
    });
  if (await desk.store(queries.noteStarted(payment, providerId, desk.situation))) return start;
  throw new Outage(WAS_CLOSED);
}
