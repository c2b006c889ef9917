import { describeDetails } from '../contract/describe-details.ts';
import type { Details } from '../contract/details.ts';
import { asksForDetails } from '../contract/details-form.ts';
import { formatMoney } from '../contract/money.ts';
import { BYTE_ORDER_MARK, csvOf, textCellOf } from '../files/write-csv.ts';
import type { Sale } from '../sales/sale.ts';
import { emailOf } from './email.ts';
import { type Filter, pagesOfOrders } from './find-orders.ts';
import { moneyOf } from './money.ts';
import { type Order, viewOrder } from './order.ts';
import type { OrderQueries } from './queries.ts';
import { isOfTheTotal, quantityIn, refundsOf, sumOf } from './refund.ts';

const COLUMNS = [
  'id',
  'sku',
  'buyer',
  'quantity',
  'total',
  'state',
  'unitPrice',
  'currency',
  'createdAt',
  'expiresAt',
  'paidAt',
  'checkoutReference',
  'paymentReference',
  'reason',
  'number',
  'name',
  'orderTotal',
  'refundedAmount',
] as const;
/** These come last, because programs read the others by their position. */
const MONEY_COLUMNS = ['refundedQuantity', 'owedAmount', 'disputedAmount', 'extraRefundedAmount'];
const LAST_COLUMNS = ['shippedAt', 'carrier', 'trackingNumber', 'sale'];
const IDS = new Set<string>(['id', 'sku', 'buyer', 'checkoutReference', 'paymentReference', 'name']);
const DETAIL_COLUMNS = [
  'shippingFee',
  'contactName',
  'email',
  'phone',
  'country',
  'region',
  'city',
  'district',
  'street',
  'postalCode',
];

/** Gives a cell for each detail column and each question, and one for answers to questions that have since been changed. */
function detailCellsOf(order: Order, details: Details | null | undefined, labels: string[]): (string | undefined)[] {
  const { name, phone, address, answers = [] } = details ?? {};
  const { country, region, city, district, street, postalCode } = address ?? {};
  const others = answers.filter(({ label }) => !labels.includes(label));
  return [
    ...[name, emailOf(order, details), phone, country, region, city, district, street, postalCode],
    ...labels.map((asked) => answers.find(({ label }) => label === asked)?.answer),
    describeDetails({ answers: others }).join('; '),
  ];
}

/** The sums are the whole order's, as `orderTotal` is. */
function moneyCellsOf(sale: Sale, order: Order, line: number): string[] {
  const refunds = refundsOf(order);
  const { owed, disputed, refunded } = moneyOf(order, sale);
  const sums = [owed, disputed, refunded - sumOf(refunds.filter(isOfTheTotal), 'made')];
  return [String(quantityIn(refunds, line) || ''), ...sums.map((sum) => (sum ? formatMoney(sum, sale.decimals) : ''))];
}

/** Gives the orders of some sales as CSV, with a row for each line. Only one sale's questions get columns of their own. */
export async function* orderFile(
  queries: OrderQueries,
  sales: Sale[],
  filter: Filter,
  isForExcel: boolean,
): AsyncGenerator<string> {
  const asText = (text: unknown) => textCellOf(text, isForExcel);
  const only = sales.length === 1 ? sales[0] : undefined;
  const labels = only?.questions?.map(({ label }) => label) ?? [];
  const hasDetails = !only || asksForDetails(only) || Boolean(only.shippingFee) || (await queries.hasDetails(only.id));
  const ofDetails = hasDetails ? [...DETAIL_COLUMNS, ...labels.map(asText), 'otherAnswers'] : [];
  let head = BYTE_ORDER_MARK + csvOf([[...COLUMNS, ...ofDetails, ...MONEY_COLUMNS, ...LAST_COLUMNS]]);
  for (const sale of sales) {
    for await (const orders of pagesOfOrders(queries, sale.id, filter)) {
      const details = hasDetails ? await queries.readDetails(sale.id, orders) : [];
      const rows = orders.flatMap((order, index) => {
        const view = viewOrder(sale, order);
        const more = hasDetails ? [view.shippingFee, ...detailCellsOf(order, details[index], labels).map(asText)] : [];
        const { shippedAt, carrier, trackingNumber } = view.shipment ?? {};
        return view.lines.map((line, number) => {
          const cells = { ...view, ...line, orderTotal: view.total };
          return [
            ...COLUMNS.map((column) => (IDS.has(column) ? asText(cells[column]) : cells[column])),
            ...more,
            ...moneyCellsOf(sale, order, number),
            shippedAt,
            ...[carrier, trackingNumber, sale.id].map(asText),
          ];
        });
      });
      // The header waits for the first page, so that a store which is away gives an error and not an empty file.
      yield head + csvOf(rows);
      head = '';
    }
  }
  if (head) yield head;
}
