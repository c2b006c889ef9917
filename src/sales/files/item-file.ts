import type { ColumnUse, TableReading } from '../../contract/admin-views.ts';
import { MAX_ITEMS_PER_SALE } from '../../contract/ceilings.ts';
import { formatMoney } from '../../contract/money.ts';
import { invalid, Refused, refuse } from '../../contract/refusals.ts';
import { ItemDocument } from '../../contract/sale-document.ts';
import { checker } from '../../contract/schema.ts';
import { describeColumns, howToAssign } from '../../files/header.ts';
import { marksOf, namesACurrency, readNumber, withoutMarks } from '../../files/numbers.ts';
import { cellError, idIn, numberIn, type Row } from '../../files/row.ts';
import { readTable } from '../../files/table.ts';
import type { Upload } from '../../files/uploads.ts';
import { readItem } from '../read-document.ts';
import { type ItemTerms, itemsOnOffer, type Sale } from '../sale.ts';
import { viewItem } from '../views.ts';
import { type ItemField, isInCents, itemTableShape, setsAValue, withoutPieces } from './item-columns.ts';
import { offerTest } from './offer-dates.ts';

type ItemRow = Row<ItemField>;
type Fields = Partial<Record<keyof ItemDocument, string | number>>;

const MAX_ROWS_THAT_ARE_NO_ITEMS = 20_000;
const MAX_COLUMNS_NAMED = 12;
const REQUIRED_FIELDS = ['name', 'price', 'stock'] as const;
/** A product of these types only groups its variants, which have rows of their own. */
const PARENT_PRODUCT = /^(variable|configurable|grouped)\b/;
const checkItem = checker(ItemDocument);

export async function readItemFile(
  upload: Upload,
  sale: Sale,
  now: number,
): Promise<{ items: ItemTerms[]; reading: TableReading }> {
  const { items, takeRow, passOver } = itemRows(sale, now);
  const reading = await readTable(upload, itemTableShape(sale), takeRow, passOver);
  if (items.length === 0) throw invalid('The file has a header and no items.');
  return { items, reading };
}

/** Gathers a sale's items from rows. In one that it has already, a missing column keeps its value, and an empty cell clears it. */
export function itemRows(sale: Sale, now: number) {
  const known = new Map(itemsOnOffer(sale).map((item) => [item.sku, viewItem(item, sale.decimals)]));
  const readFields = fieldReader(sale, now);
  const items: ItemTerms[] = [];
  const rowOfSku = new Map<string, number>();
  let productName = '';
  let skipped = 0;

  function takeRow(row: ItemRow): Fields | undefined {
    productName = row.cells.name || productName;
    if (!isAnItem(row)) {
      if (++skipped <= MAX_ROWS_THAT_ARE_NO_ITEMS) return undefined;
      throw invalid(`Row ${row.number}: over ${MAX_ROWS_THAT_ARE_NO_ITEMS} rows are not items.`);
    }
    const sku = idIn(row, 'sku');
    if (rowOfSku.has(sku)) throw cellError(row.number, 'sku', `"${sku}" is in row ${rowOfSku.get(sku)} too.`);
    if (items.length === MAX_ITEMS_PER_SALE) {
      throw invalid(`Row ${row.number}: a sale has at most ${MAX_ITEMS_PER_SALE} items.`);
    }
    rowOfSku.set(sku, row.number);

    const fields = inRow(row, (): Fields => ({ sku, ...readFields(row, productName) }));
    if (!known.has(sku)) requireColumns(row, fields);
    else if (!row.columns.some(setsAValue)) throw nothingToSet(row);
    const filled = Object.entries({ ...known.get(sku), ...fields }).filter(([, value]) => (value ?? '') !== '');
    items.push(inRow(row, () => readItem(checkItem(Object.fromEntries(filled)), sale.decimals, '')));
    return fields;
  }

  function passOver(textIn: (field: ItemField) => string): void {
    productName = textIn('name') || productName;
  }

  return { items, takeRow, passOver };
}

/** Adds the row to a refusal. Each one that `read` can throw begins with the name of its field. */
function inRow<Result>(row: ItemRow, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refused ? cellError(row.number, String(error.message.split(' ')[0]), error.message) : error;
  }
}

/** Exports also have rows for parent products, translations and further pictures. */
function isAnItem({ cells }: ItemRow): boolean {
  if (PARENT_PRODUCT.test(cells.productType ?? '') || cells.storeView) return false;
  return cells.option1 === undefined || Boolean(cells.sku || cells.price || cells.stock);
}

function requireColumns({ number, columns }: ItemRow, fields: Fields): void {
  const missing = REQUIRED_FIELDS.filter((field) => !(field in fields));
  if (!missing[0]) return;
  throw new Refused({
    ...refuse('invalid_request'),
    detail:
      `Row ${number}, column ${missing.join(', ')}: the new item "${String(fields.sku).slice(0, 64)}" needs this, ` +
      `and the file has no such cell. ${howToAssign(missing[0], 'HEADER')}`,
    columns: describeColumns(columns),
  });
}

function nothingToSet({ columns }: ItemRow): Refused {
  const uses = describeColumns(columns);
  const detail = `Nothing would change, because no column holds a name, a price, a stock or another value.${ignoredIn(uses)}`;
  return new Refused({ ...refuse('invalid_request', detail), columns: uses });
}

/** Says why a file that was read changes no item. */
export const whyUnchanged = ({ columns }: TableReading) =>
  `Nothing would change, because the items already have the values that were read.${ignoredIn(columns)}`;

function ignoredIn(columns: ColumnUse[]): string {
  const ignored = columns.filter(({ field }) => !field).map(({ header }) => header);
  if (ignored.length === 0) return '';
  return ` These columns were not used: ${ignored.slice(0, MAX_COLUMNS_NAMED).join(', ')}. ${howToAssign('FIELD', 'HEADER')}`;
}

function fieldReader(sale: Sale, now: number): (row: ItemRow, productName: string) => Fields {
  const marks = marksOf(sale.currency);
  const isOnOffer = offerTest(sale, now);

  function priceIn(row: ItemRow, field: ItemField): string | undefined {
    const { text, notation } = numberIn(row, field);
    if (!text) return text;
    if (field === 'salePrice' && !isOnOffer(row)) return '';
    const name = field === 'listPrice' ? field : 'price';
    const amount = withoutMarks(text, marks);
    if (namesACurrency(amount.replace(/[\d\s.,'’-]/g, ''))) {
      throw invalid(`${name} "${text.slice(0, 40)}" is in another currency than the sale's ${sale.currency}.`);
    }
    const column = row.columns.find((candidate) => candidate.field === field);
    return column?.unit && isInCents(column, sale)
      ? formatMoney(BigInt(readNumber(name, text, 0, notation)), 2)
      : readNumber(name, /\d/.test(amount) ? amount : text, sale.decimals, notation);
  }

  function countIn(row: ItemRow, field: ItemField): number | string | undefined {
    const { text, notation } = numberIn(row, field);
    return text && Number(readNumber(field, withoutPieces(text), 0, notation));
  }

  return (row, productName) => {
    const { cells } = row;
    if (cells.currency && withoutMarks(cells.currency, marks)) {
      throw invalid(`currency "${cells.currency.slice(0, 20)}" is not the sale's ${sale.currency}.`);
    }
    // A shop sells at the special price where there is one, and shows the usual price struck through.
    const prices = (['salePrice', 'price', 'regularPrice'] as const)
      .map((field) => priceIn(row, field))
      .filter((price) => price !== undefined);
    const [offered = '', usual = ''] = prices.filter(Boolean);
    if (cells.salePrice && !offered) {
      throw invalid(
        'price is missing: the sale price does not hold on the day of this sale, and the row has no other.',
      );
    }
    const fields: Fields = {
      name: cells.option1 ? variantName(productName, row) : cells.name,
      price: prices.length > 0 ? offered : undefined,
      listPrice: priceIn(row, 'listPrice') ?? (prices.length > 1 ? usual : undefined),
      stock: countIn(row, 'stock'),
      limitPerBuyer: countIn(row, 'limitPerBuyer'),
      description: cells.description,
      imageUrl: cells.imageUrl?.split(/,\s*(?=https?:)/)[0],
    };
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  };
}

/** Shopify gives the only variant of a product the option "Default Title". Vendure separates options with a bar. */
function variantName(productName: string, { cells }: ItemRow): string {
  const options = [cells.option1, cells.option2, cells.option3].flatMap((option) => option?.split('|') ?? []);
  return [productName, ...options].filter((part) => part && part !== 'Default Title').join(' / ');
}
