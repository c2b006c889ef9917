import {
  isMap,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  parseAllDocuments,
  type Scalar,
  visit,
} from 'yaml';
import { MAX_ITEMS_PER_SALE } from '../../contract/ceilings.ts';
import { decimalsOf } from '../../contract/currencies.ts';
import { Question } from '../../contract/details.ts';
import { invalid, Refused } from '../../contract/refusals.ts';
import { ItemDocument, MAX_SALE_DOCUMENT_BYTES, SaleDocument } from '../../contract/sale-document.ts';
import { checker } from '../../contract/schema.ts';
import { decoderFor } from '../../files/decode.ts';
import { marksOf, readNumber, withoutMarks } from '../../files/numbers.ts';
import { messageOf } from '../../platform/errors.ts';

/** The parser needs far more memory than the text does, so a file with more than any sale can have is not parsed. */
const MAX_TOKENS = MAX_ITEMS_PER_SALE * 120;
const PRICES = ['price', 'listPrice', 'shippingFee', 'fee'];
const FIELD_SCHEMAS: Record<string, object | undefined> = {
  ...SaleDocument.properties,
  ...SaleDocument.properties.room.properties,
  ...ItemDocument.properties,
  ...Question.properties,
};

const checkSale = checker(SaleDocument, 'The sale');

/**
 * Reads sales from YAML or JSON: one sale, a list, a list under `sales`, or several YAML documents.
 * Each value is read as it was typed: YAML would make 007 a 7, and 1.000 a 1.
 */
export async function readSaleFile(file: Blob, name: string): Promise<SaleDocument[]> {
  if (file.size > MAX_SALE_DOCUMENT_BYTES) throw invalid(`${name} has over ${MAX_SALE_DOCUMENT_BYTES} bytes.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let sales: unknown[];
  try {
    sales = parseSales(decoderFor(bytes, 'utf-8').decode(bytes).replace(/\r\n?/g, '\n'));
  } catch (error) {
    if (error instanceof Refused) throw invalid(`${name}: ${error.message}`);
    throw invalid(`${name} cannot be read as YAML or JSON in UTF-8: ${messageOf(error).split('\n')[0]}`);
  }
  return sales.map((fields, index) => {
    try {
      return checkSale(fields);
    } catch (error) {
      throw invalid(`${name}${sales.length > 1 ? `, sale ${index + 1}` : ''}: ${messageOf(error)}`);
    }
  });
}

function parseSales(text: string): unknown[] {
  let tokens = 0;
  for (const _token of new Lexer().lex(text)) {
    if (++tokens > MAX_TOKENS)
      throw invalid(`it is too long for one file, which is meant for at most ${MAX_ITEMS_PER_SALE} items.`);
  }
  const lineCounter = new LineCounter();
  const sales = parseAllDocuments(text, { merge: true, lineCounter }).flatMap((document) => {
    if (document.errors[0]) throw document.errors[0];
    const { contents } = document;
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    const list = isMap(contents) && contents.items.length === 1 ? contents.get('sales') : contents;
    return (isSeq(list) ? (list.items as Node[]) : [contents]).map((sale) => {
      readAsTyped(sale, String(sale.toJS(document)?.currency).toUpperCase(), lineCounter);
      return sale.toJS(document);
    });
  });
  if (sales.length === 0) throw invalid('it is empty.');
  return sales;
}

function readAsTyped(sale: Node, currency: string, lineCounter: LineCounter): void {
  const decimals = decimalsOf(currency);
  const marks = decimals === undefined ? [] : marksOf(currency);

  function readValue(field: string, { value, source = '' }: Scalar): unknown {
    const type = Reflect.get(FIELD_SCHEMAS[field] ?? {}, 'type');
    if (value === null && type) throw invalid(`${field} has no value. Give it one, or leave the line out.`);
    if (PRICES.includes(field)) return readNumber(field, withoutMarks(source, marks), decimals ?? 2);
    if (type === 'integer') return Number(readNumber(field, source, 0));
    return type === 'string' ? source : value;
  }

  visit(sale, {
    Scalar(role, node, ancestors) {
      const pair = ancestors.at(-1);
      // Every list of plain values in a sale is a list of texts, such as the choices 38, 39 and 40.
      if (isSeq(pair)) node.value = node.source;
      if (role !== 'value' || !isPair(pair) || !isScalar(pair.key)) return;
      try {
        node.value = readValue(String(pair.key.value), node);
      } catch (error) {
        throw invalid(`line ${lineCounter.linePos(node.range?.[0] ?? 0).line}: ${messageOf(error)}`);
      }
    },
  });
}
