import type { OrderView } from '../contract/views.ts';
import type { Finding } from './finding.ts';
import { judge } from './finding.ts';
import { visit } from './visit.ts';

export interface CheckoutCheck {
  checkoutUrl: string;
  cookie: string;
  /** The first two are the customer's. */
  orders: Record<'held' | 'lapsed' | 'foreign', OrderView>;
  read(id: string): Promise<OrderView>;
}

export async function checkCheckout({ checkoutUrl, cookie, orders, read }: CheckoutCheck): Promise<Finding[]> {
  /** A shop may answer 200 with a page that says no, so an offer to pay is known by its claim or by the total on the page. */
  async function open({ id, total }: OrderView) {
    const { status, body } = await visit(checkoutUrl, { order: id }, cookie);
    const isClaimed = (await read(id)).checkoutReference !== undefined;
    const digits = new RegExp(total.replace('.', '[.,]').replace(/\B(?=\d{3}\b)/, '\\W?'));
    return { isClaimed, isOffered: isClaimed || (status < 300 && digits.test(body)), status };
  }
  const [first, second] = [await open(orders.held), await open(orders.held)];
  const claims = judge(
    "The checkout claims its customer's order",
    first.isClaimed,
    'Claim the order when the checkout opens. If a script on the page does that, check the rest by hand.',
  );
  if (!first.isClaimed) return [claims];
  return [
    claims,
    judge(
      'The checkout can be opened a second time',
      second.status < 400,
      'Claim with the same reference each time, or release the first claim.',
    ),
    judge(
      "The checkout refuses another buyer's order",
      !(await open(orders.foreign)).isOffered,
      "Claim with the signed-in customer's id, never the order's own, and stop if that is refused.",
    ),
    judge(
      'The checkout refuses a lapsed order',
      !(await open(orders.lapsed)).isOffered,
      'Stop if the claim is refused. The units may be sold again.',
    ),
  ];
}
