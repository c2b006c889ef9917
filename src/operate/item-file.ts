import { ItemDocument, readItem, viewItem } from '../sale/document.ts';
import { invalid, Refused } from '../sale/refusals.ts';
import { type ItemTerms, MAX_ITEMS_PER_SALE, type Sale } from '../sale/sale.ts';
import { checker } from '../sale/schema.ts';
import { numberIn, withoutCurrency } from './numbers.ts';
import { cellError, idIn, type Row, readTable, type TableShape, type Upload } from './table.ts';

type Column = keyof ItemDocument;

const SHAPE: TableShape<Column> = {
  headers: {
    sku: ['sku', '货号', '商品编号', '商品编码', '编号', '编码', 'sku编码'],
    name: ['name', '名称', '商品名称', '商品名', '品名'],
    price: ['price', 'saleprice', '价格', '秒杀价', '售价', '单价'],
    stock: ['stock', '库存', '库存数量', '总库存', '数量'],
    listPrice: ['listprice', '原价', '划线价', '市场价'],
    limitPerBuyer: ['limitperbuyer', '限购', '每人限购', '限购数量'],
    description: ['description', '描述', '商品描述', '说明'],
    imageUrl: ['imageurl', '图片', '图片地址', '图片链接'],
  },
  required: ['sku', 'name', 'price', 'stock'],
  otherColumns: 'refused',
};
const checkItem = checker(ItemDocument);

/** A column that the file lacks keeps its value in a known item; an empty cell clears it. */
export async function readItemFile(upload: Upload, sale: Sale): Promise<ItemTerms[]> {
  const known = new Map(sale.items.map((item) => [item.sku, viewItem(item, sale.decimals)]));
  const [items, rowOfSku]: [ItemTerms[], Map<string, number>] = [[], new Map()];
  await readTable(upload, SHAPE, (row) => {
    const sku = idIn(row, 'sku');
    if (rowOfSku.has(sku)) throw cellError(row.number, 'sku', `"${sku}" is in row ${rowOfSku.get(sku)} too.`);
    if (items.length === MAX_ITEMS_PER_SALE)
      throw invalid(`Row ${row.number}: a sale has at most ${MAX_ITEMS_PER_SALE} items.`);
    rowOfSku.set(sku, row.number);
    const fields = Object.entries({ ...known.get(sku), ...fieldsOf(row, sale) }).filter(
      ([, value]) => value !== undefined,
    );
    try {
      items.push(readItem(checkItem(Object.fromEntries(fields)), sale.decimals, ''));
    } catch (error) {
      // Each of these messages begins with its field's name.
      throw error instanceof Refused
        ? cellError(row.number, String(error.message.split(' ')[0]), error.message)
        : error;
    }
  });
  if (items.length === 0) throw invalid('The file has a header and no items.');
  return items;
}

function fieldsOf(row: Row<Column>, { currency, decimals }: Sale): Partial<Record<Column, unknown>> {
  function read(column: Column, text: string): unknown {
    if (text === '') return undefined;
    if (column === 'price' || column === 'listPrice')
      return numberIn(row, column, withoutCurrency(text, currency), decimals);
    if (column === 'stock' || column === 'limitPerBuyer') return Number(numberIn(row, column, text, 0));
    return text;
  }
  const cells = Object.entries(row.cells) as [Column, string][];
  return Object.fromEntries(cells.map(([column, text]) => [column, read(column, text)]));
}
