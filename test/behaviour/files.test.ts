import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { item } from '../support/driver.js';
import { cli, inParallel, KEYS } from '../support/flashgate.js';
import { tempFolder } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const itemsOf = async (sale) => (await flashgate.admin('GET', `/sales/${sale.id}`)).body.items;

const CLEAN = 'sku,name,price,stock\n007,手机,1999.50,1200\n';
const PHONE = { sku: '007', name: '手机', price: '1999.50', stock: 1200, limitPerBuyer: 1 };
const [before, after] = CLEAN.split('手机').map((text) => Buffer.from(text));
const GBK = Buffer.concat([before, Buffer.from('cad6bbfa', 'hex'), after]);

test.each([
  ['UTF-8', CLEAN],
  ['UTF-8 with a BOM', `\ufeff${CLEAN}`],
  ['UTF-16 with a BOM', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['GBK, named', GBK, '?charset=gbk'],
  ['semicolons and decimal commas', 'SKU;Name;Price;Stock\r\n007;手机;1.999,50;1 200\r\n'],
  [
    'a title, empty rows and Chinese headers',
    '双十一,,,\n\n货号,商品名称,价格（元）,库存\n,,,\n007,手机,"￥1,999.50","1,200"\n\n',
  ],
])('an item file with %s gives the same items', async (_name, file, query = '') => {
  const sale = await flashgate.createSale({ items: [] });
  expect((await sale.upload('POST', `items.csv${query}`, file)).body).toMatchObject({ added: 1, updated: 0 });
  expect(await itemsOf(sale)).toEqual([PHONE]);
});

test.each([
  [GBK, /charset=gbk/],
  [`${CLEAN}b,B,free,1`, /^Row 3, column price/],
  [`${CLEAN}b,B,1.999,1`, /^Row 3, column price.*decimals/],
  [`${CLEAN}b,B,€5,1`, /^Row 3, column price/],
  [`${CLEAN}b,,1,1`, /^Row 3, column name/],
  [`${CLEAN}b,B,1,1.5`, /^Row 3, column stock/],
  [`${CLEAN}b,B,1`, /^Row 3, column stock/],
  [`${CLEAN}007,B,1,1`, /^Row 3, column sku.*row 2/],
  [`${CLEAN}1.23457E+18,B,1,1`, /^Row 3, column sku.*rounded/],
  ['sku;name;price;stock\na;A;1;1.200', /^Row 2, column stock.*thousands or decimals/],
  ['sku,name,price,stock\na,A,1.3E+03,1', /^Row 2, column price.*not a plain number, such as 1299.50/],
  ['sku,name,price,stock,colour\na,A,1,1,red', /^Row 1, column colour/],
])('a faulty item file is refused whole, with its cause (%#)', async (file, cause) => {
  const sale = await flashgate.createSale({ items: [] });
  const { status, body } = await sale.upload('POST', 'items.csv', file);
  expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  expect(await itemsOf(sale)).toEqual([]);
});

test('importing again restores no stock and keeps absent columns; a preview changes nothing', async () => {
  const sale = await flashgate.createSale({ items: [item({ description: 'Kept' })] });
  for (const buyer of 'abcd') await flashgate.pay(await sale.win(buyer));
  const preview = await sale.upload('POST', 'items.csv?preview=true', 'sku,name,price,stock\nphone,Phone,19.90,50');
  expect(preview.body.changes).toEqual(['phone stock: 10 → 50']);
  expect((await itemsOf(sale))[0].stock).toBe(10);
  await sale.upload('POST', 'items.csv', 'sku,name,price,stock\nphone,Phone,19.90,10');
  expect(await sale.counts()).toMatchObject([{ available: 6, sold: 4 }]);
  expect((await itemsOf(sale))[0].description).toBe('Kept');
});

test('a file past the limit is refused before it is read', async () => {
  const sale = await flashgate.createSale();
  const headers = { 'content-type': 'text/csv', 'content-length': 10_000_001 };
  expect(
    (await flashgate.admin('POST', `/sales/${sale.id}/items.csv`, undefined, { headers, body: 'sku' })).status,
  ).toBe(413);
});

test('a list cell that a spreadsheet has rounded is refused with its row', async () => {
  const { body } = await (await flashgate.createSale()).upload('PUT', 'allow-list', 'buyer\nann\n1.23457E+18');
  expect(body.detail).toMatch(/^Row 3, column buyer.*rounded/);
});

test('the export has every order once, and buyers stay text in their own cells', async () => {
  const sale = await flashgate.createSale({ stock: 1000 });
  for (const buyer of ['=1+1', '@x', 'a"b', 'c,d', '007', '张三']) await sale.win(buyer);
  await inParallel(900, 100, (index) => sale.buy(`buyer-${index}`));
  const read = async (query) => (await flashgate.admin('GET', `/sales/${sale.id}/orders.csv${query}`)).text;
  const text = await read('');
  expect(text).toMatch(/^\ufeffid,sku,buyer,quantity,total,state,/);
  const rows = parse(text, { columns: true, bom: true });
  expect(rows.slice(0, 6).map(({ buyer }) => buyer)).toEqual(["'=1+1", "'@x", 'a"b', 'c,d', '007', '张三']);
  expect([rows.length, new Set(rows.map(({ id }) => id)).size]).toEqual([906, 906]);
  expect(parse(await read('?excel=true'), { columns: true, bom: true })[4].buyer).toBe('="007"');
});

test('the command line imports and exports', async () => {
  const [sale, file] = [await flashgate.createSale(), join(tempFolder('files'), 'file.csv')];
  const run = (...args) => cli([...args, '--url', flashgate.urls[0]], KEYS);
  writeFileSync(file, GBK);
  expect(await run('import', 'items', sale.id, file)).toMatchObject({
    code: 1,
    output: expect.stringContaining('--charset gbk'),
  });
  expect((await run('import', 'items', sale.id, file, '--charset', 'gbk')).output).toContain('1 added');
  writeFileSync(file, 'buyer\nann');
  expect((await run('import', 'allow-list', sale.id, file)).output).toContain('1 buyer');
  const order = await sale.win('ann');
  await run('export', sale.id, file);
  expect(readFileSync(file, 'utf8')).toContain(order.id);
});
