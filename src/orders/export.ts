import { stringify } from 'csv-stringify/sync';
import type { Sale } from '../sales/sale.ts';
import { viewOrder } from './order.ts';
import type { OrderQueries } from './queries.ts';

/** A page takes a few milliseconds, after which waiting requests are served. */
const ORDERS_PER_PAGE = 400;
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
] as const;
const IDS = new Set<string>(['id', 'sku', 'buyer', 'checkoutReference', 'paymentReference', 'name']);
const FORMULA = /^[=+\-@\t\r＝＋－＠]/;
/** Excel would turn text like this into a number or a date. */
const NOT_KEPT_AS_TYPED = /^\d[\d.,/:eE+ -]*$/;

function cellOf(column: string, value: unknown, isForExcel: boolean): unknown {
  if (typeof value !== 'string' || !IDS.has(column)) return value;
  if (FORMULA.test(value)) return `'${value}`;
  return isForExcel && NOT_KEPT_AS_TYPED.test(value) ? `="${value}"` : value;
}

/** Gives a sale's orders as CSV, with a row for each line. The byte-order mark tells Excel that it is UTF-8. */
export async function* orderFile(queries: OrderQueries, sale: Sale, isForExcel: boolean): AsyncGenerator<string> {
  for (let after = 0, head = `\ufeff${COLUMNS}\r\n`; ; head = '') {
    const orders = await queries.pageOrders(sale.id, after, ORDERS_PER_PAGE);
    const rows = orders.flatMap((order) => {
      const view = viewOrder(sale, order);
      return view.lines.map((line) => {
        const cells = { ...view, ...line, orderTotal: view.total };
        return COLUMNS.map((column) => cellOf(column, cells[column], isForExcel));
      });
    });
    yield head + stringify(rows, { record_delimiter: 'windows', quoted_match: /[;\t]/ });
    if (orders.length < ORDERS_PER_PAGE) return;
    after = orders.at(-1)?.seq ?? after;
  }
}
