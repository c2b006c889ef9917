import { describe, expect, test } from 'vitest';
import { readCodeFile } from '../../src/admission/codes/code-file.ts';
import { readListFile } from '../../src/admission/lists/list-file.ts';
import { readItemFile } from '../../src/sales/files/item-file.ts';
import { hidden, workbook, workbookOf } from '../support/workbook.js';

const SALE = { currency: 'USD', decimals: 2, opensAt: Date.parse('2090-03-04T20:00Z'), items: [] };
const TODAY = Date.parse('2030-01-01T12:00Z');
const HEADER = ['sku', 'name', 'price', 'stock'];
const MUG = { sku: 'mug', name: 'Mug', price: '19.9', stock: 5 };

function upload(file, choices) {
  async function* bytes() {
    yield Buffer.from(file);
  }
  return { bytes: bytes(), charset: 'utf-8', assignments: [], hasHeader: true, ...choices };
}
const assign = (field, header) => ({ assignments: [{ field, header }] });
const valuesOf = ({ reading }) => reading.rows.map(({ values }) => values);
const itemsIn = async (file, sale, choices) =>
  valuesOf(await readItemFile(upload(file, choices), { ...SALE, ...sale }, TODAY));
const readList = (file, choices) => readListFile(upload(file, choices), 'customers');
const buyersIn = async (file, choices) => valuesOf(await readList(file, choices)).map(({ buyer }) => buyer);
const mugWith = (cells, options) => workbook([HEADER, Object.values({ ...MUG, ...cells })], options);
const replacing = (from, to) => ({ edit: (name, xml) => [name, xml.replaceAll(from, to)] });

describe("a workbook's cell", () => {
  test.each([
    ['sku', 7, '"SKU-"000', 'SKU-007'],
    ['sku', '7a', '"SKU-"@', 'SKU-7a'],
    ['sku', 4006381333931, 0, '4006381333931'],
    ['sku', 1234567, '000\\-0000', '123-4567'],
    ['name', 2, '0.0', '2.0'],
    ['price', 17.955, 2, '17.96'],
    ['price', 17.95, '0.000', '17.95'],
    ['price', 0.5, '#.00', '0.5'],
    ['price', 19.9 - 19.8, 0, '0.1'],
    ['price', 1299, 3, '1299'],
    ['price', 1299.5, '[$$-407]#,##0.00', '1299.5'],
    ['price', 1299.5, '"US$"#,##0.00', '1299.5'],
    ['price', 0, 44, '0'],
    ['stock', 1200, '#,##0 "pcs"', 1200],
  ])('gives the %s %j in the format %s as %j', async (field, value, format, shown) => {
    expect(await itemsIn(mugWith({ [field]: { value, format } }))).toEqual([{ ...MUG, [field]: shown }]);
  });

  test.each([
    ['DKK', '#,##0.00 "kr."'],
    ['PLN', '#,##0.00 [$zł-415]'],
    ['EUR', 7],
  ])('may show the sign of %s by the format %s', async (currency, format) => {
    expect(await itemsIn(mugWith({ price: { value: 19.9, format } }), { currency })).toEqual([MUG]);
  });

  test.each([
    ['price', { value: 46154, format: 'dd/\\ mmm' }, 'a date or a time, "12/ May"'],
    ['sku', { value: 46154, format: 14 }, 'a date'],
    ['sku', { value: 46154, format: 58 }, 'a date'],
    ['stock', { value: 0.5, format: '[h]:mm' }, 'a time'],
    ['name', { type: 'd', xml: '<v>2026-05-12</v>' }, 'a date'],
    ['name', { type: 'e', xml: '<f>A1</f><v>#N/A</v>' }, '#N/A is the error of a formula'],
    ['name', '#REF!', '#REF! is the error of a formula'],
    ['price', { value: 0.2, format: 9 }, '"20%" is a percentage'],
    ['stock', { type: 'b', xml: '<v>1</v>' }, 'TRUE is a truth value'],
    ['price', { value: 5, format: '0.00 [$€-407]' }, 'another currency'],
    ['price', { value: 5, format: '[$CHF] 0.00' }, 'another currency'],
    ['price', { value: 5, format: '0.00 "zł"' }, 'not a plain number'],
    ['price', 17.955, "more than the currency's 2 decimals"],
    ['stock', 1.234, 'not a whole number'],
    ['price', { value: -5, format: '0.00;[Red]0.00' }, '"-5" is not a plain number'],
    ['price', { value: 5, format: ';;;' }, 'its format hides'],
    ['price', { value: 5, format: '0"' }, 'format 0" cannot be read'],
    ['price', { xml: '<f>1+1</f><v/>' }, 'not been calculated'],
    ['name', { type: 's', xml: '<v>9</v>' }, 'missing or damaged'],
    ['sku', { value: 1234567890123456, format: 1 }, 'rounded'],
  ])('is refused as the %s if it is %j', async (field, cell, cause) => {
    const { message } = await itemsIn(mugWith({ [field]: cell })).catch((error) => error);
    expect(message).toContain(`Row 2, column ${field}: `);
    expect(message).toContain(cause);
  });

  test('is refused if its writer left 0 in place of the result of its formula', async () => {
    const price = { xml: '<f>1+1</f><v>0</v>' };
    const file = mugWith({ price }, replacing('</sheets>', '</sheets><calcPr fullCalcOnLoad="1"/>'));
    await expect(itemsIn(file)).rejects.toThrow('not been calculated');
    expect(await itemsIn(mugWith({ price }))).toEqual([{ ...MUG, price: '0' }]);
  });

  test('may be anything in a column that is not used', async () => {
    const file = workbook([
      ['buyer', 'joined', 'active'],
      ['ann', { value: 46154, format: 14 }, { type: 'b', value: 1 }],
    ]);
    expect(await buyersIn(file)).toEqual(['ann']);
  });

  test('is empty, not absent, at the end of its row', async () => {
    const file = workbook([[...HEADER, 'description'], Object.values(MUG)]);
    expect(await itemsIn(file)).toEqual([{ ...MUG, description: '' }]);
  });

  test('is refused if it is merged over several rows', async () => {
    const rows = [
      [...HEADER, 'limitPerBuyer'],
      ['a', 'A', 1, 1, 3],
      ['b', 'B', 1, 1],
    ];
    const merged = replacing('</sheetData>', '</sheetData><mergeCells><mergeCell ref="E2:E3"/></mergeCells>');
    await expect(itemsIn(workbook(rows, merged))).rejects.toThrow(/^Row 2, column limitPerBuyer.*merged/);
  });
});

test.each([
  ['text in CDATA', replacing('>Mug<', '>M<![CDATA[ug]]><')],
  ['another prefix for links', replacing(/\br(?=:id|="http)/g, 'ns')],
  ['prefixed elements', replacing(/<(\/?)(?=[a-z])/g, '<$1x:')],
  ['part names in another letter case', { edit: (name, xml) => [name.replace('shared', 'Shared'), xml] }],
  [
    'its main part under another name',
    { edit: (...part) => part.map((text) => text.replace('workbook.xml', 'b.xml')) },
  ],
  [
    'a link for each of 40,000 cells',
    replacing('</sheetData>', `</sheetData>${'<hyperlink ref="A1" r:id="rId1"/>'.repeat(40_000)}`),
  ],
])('a workbook with %s is read', async (_name, options) => {
  expect(await itemsIn(mugWith({}, { sharedStrings: true, ...options }))).toEqual([MUG]);
});

test.each([
  ['unpacks a thousandfold', replacing('</row>', `</row>${'<x/>'.repeat(2_000_000)}`), /too large when unpacked/],
  ['nests without end', replacing('<sheetData>', `<sheetData>${'<x>'.repeat(99)}${'</x>'.repeat(99)}`), /no readable/],
  ['has a cell in the last column', replacing('"D2"', '"XFD2"'), /over 1000 columns/],
])('a workbook that %s is refused', async (_name, options, cause) => {
  await expect(itemsIn(mugWith({}, options))).rejects.toThrow(cause);
});

describe('the sheet', () => {
  const table = [HEADER, Object.values(MUG)];

  test.each([
    ['is empty', []],
    ['holds notes', [['Spring sale'], ['Ask Sam', 'before Friday']]],
    [
      'explains the columns',
      [
        ['sku', 'Our article number'],
        ['name', 'What buyers see'],
      ],
    ],
    ['is a blank form', [HEADER]],
  ])('with the table is read and named if the first one %s', async (_name, Notes) => {
    const { reading } = await readItemFile(upload(workbookOf({ Notes, Spring: table })), SALE, TODAY);
    expect(reading).toMatchObject({ sheet: 'Spring', rows: [{ row: 2, values: MUG }] });
  });

  test('is not a cover that gives an address to write to', async () => {
    const file = workbookOf({
      Cover: [
        ['Email:', 'sam@example.com'],
        ['Phone:', '555'],
      ],
      Fans: [['buyer'], ['ann']],
    });
    expect(await buyersIn(file)).toEqual(['ann']);
  });

  test('is the first of two that have a table', async () => {
    expect(
      await itemsIn(
        workbookOf({
          New: table,
          Old: [
            [...HEADER, 'listPrice'],
            ['a', 'A', 1, 1, 2],
          ],
        }),
      ),
    ).toEqual([MUG]);
  });

  test('that is likeliest is named if none has a table', async () => {
    const file = workbookOf({ Empty: [], Waren: [['Artikel', 'Preis']] });
    await expect(itemsIn(file)).rejects.toThrow('Row 1 of the sheet "Waren" reads ["Artikel","Preis"]');
    await expect(itemsIn(workbook([]))).rejects.toThrow('The file is empty');
  });
});

describe('what a sheet hides', () => {
  const filtered = workbook([['buyer'], ['ann'], hidden(['bob']), hidden([' ']), ['cy']]);

  test('is refused until the operator says which rows are meant', async () => {
    await expect(readList(filtered)).rejects.toMatchObject({ refusal: { code: 'hidden_rows' } });
    expect(await buyersIn(filtered, { hiddenRows: 'skip' })).toEqual(['ann', 'cy']);
    expect(await buyersIn(filtered, { hiddenRows: 'include' })).toEqual(['ann', 'bob', 'cy']);
  });

  test('is named as the cause when nothing is left', async () => {
    await expect(readList(workbook([['buyer'], hidden(['bob'])]), { hiddenRows: 'skip' })).rejects.toThrow('is hidden');
  });

  test('still gives its name to a variant below', async () => {
    const file = workbook([
      [...HEADER, 'Option1 Value'],
      ['cap', 'Cap', 1, 1, 'Red'],
      hidden(['mug-red', 'Mug', 1, 1, 'Red']),
      ['mug-blue', undefined, 1, 1, 'Blue'],
    ]);
    expect(await itemsIn(file, {}, { hiddenRows: 'skip' })).toMatchObject([
      { name: 'Cap / Red' },
      { name: 'Mug / Blue' },
    ]);
  });

  test('is refused as a column until that is assigned', async () => {
    const file = workbook(
      [
        [...HEADER, 'Sale price'],
        [...Object.values(MUG), 1],
      ],
      replacing('<sheetData>', '<cols><col min="5" max="5" hidden="1"/></cols><sheetData>'),
    );
    await expect(itemsIn(file)).rejects.toThrow('column Sale price: the column is hidden');
    expect(await itemsIn(file, {}, assign('ignore', 'Sale price'))).toEqual([MUG]);
  });
});

describe('a file with no header', () => {
  const addresses = ['ann@example.com', 'bob@example.com', 'cy@example.com'];
  const file = workbook(addresses.map((address) => [address]));

  test('loses no row by either way that its refusal offers', async () => {
    await expect(readList(file)).rejects.toThrow(/--no-header.*--column/);
    expect(await buyersIn(file, { hasHeader: false })).toEqual(addresses);
    expect(await buyersIn(file, assign('buyer', addresses[0]))).toEqual(addresses);
    expect(await buyersIn('17\n18', assign('buyer', '18'))).toEqual(['17', '18']);
  });

  test('has its columns assigned by their letters', async () => {
    const codes = '2;FANS\n1;CREW';
    await expect(readCodeFile(upload(codes, { hasHeader: false }), 'sale')).rejects.toThrow('--column "code=A"');
    const assignments = [
      { field: 'uses', header: 'A' },
      { field: 'code', header: 'B' },
    ];
    expect(valuesOf(await readCodeFile(upload(codes, { hasHeader: false, assignments }), 'sale'))).toEqual([
      { code: 'FANS', uses: 2 },
      { code: 'CREW', uses: 1 },
    ]);
  });
});

test('a row of sums or a repeated header is never a buyer or a code', async () => {
  await expect(readList('buyer,orders\nann,2\nTotal,2')).rejects.toThrow(/^Row 3, column buyer.*row of sums/);
  expect(await buyersIn('buyer\nSum\nann')).toEqual(['Sum', 'ann']);
  expect((await readCodeFile(upload('code,uses\nA,1\ncode,uses\nB,1'), 'sale')).codes.size).toBe(2);
  expect(await buyersIn('buyer\nann\nbuyer\nbob')).toEqual(['ann', 'bob']);
});

describe('a sale price with dates', () => {
  const header = [
    'SKU',
    'Name',
    'Stock',
    'Sale price',
    'Regular price',
    'Date sale price starts',
    'Date sale price ends',
  ];
  const offer = (starts, ends) => `${header}\nmug,Mug,5,15,20,${starts},${ends}`;
  const OFFER = { price: '15', listPrice: '20' };
  const REGULAR = { price: '20', listPrice: '' };

  test.each([
    ['', '2020-01-31 23:59:59', REGULAR],
    ['', '2090-03-03 23:59:59', REGULAR],
    ['2090-03-04 0:00:00', '2090-03-04 0:00:00', OFFER],
    ['2090-03-05', '', REGULAR],
    ['1/2/20', '31.03.2090', OFFER],
    ['', '"Jan 31, 2020"', REGULAR],
    ['', '2020年1月31日', REGULAR],
  ])('from %j to %j gives %j', async (starts, ends, prices) => {
    expect(await itemsIn(offer(starts, ends))).toMatchObject([prices]);
  });

  test("is judged in the sale's time zone, and by today once the sale has opened", async () => {
    expect(await itemsIn(offer('', '2090-03-04'), { timeZone: 'Asia/Shanghai' })).toMatchObject([REGULAR]);
    expect(await itemsIn(offer('', '2020-01-31'), { opensAt: 0 })).toMatchObject([REGULAR]);
  });

  test("takes a workbook's dates, from either year that they are counted from", async () => {
    const rows = [header, ['mug', 'Mug', 5, 15, 20, undefined, { value: 69_000, format: 14 }]];
    expect(await itemsIn(workbook(rows))).toMatchObject([REGULAR]);
    expect(await itemsIn(workbook(rows, replacing('<sheets>', '<workbookPr date1904="1"/><sheets>')))).toMatchObject([
      OFFER,
    ]);
  });

  test.each([
    [offer('', '01/05/2090'), /^Row 2, column offerEnds.*the day or with the month/],
    [offer('', 'soon'), /^Row 2, column offerEnds.*not a date/],
    ['sku,name,qty,special_price,special_price_to_date\nmug,Mug,5,15,2020-01-31', /the row has no other/],
  ])('is refused where it leaves the price open (%#)', async (file, cause) => {
    await expect(itemsIn(file)).rejects.toThrow(cause);
  });
});
