import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REFUSALS } from '../../src/contract/refusals.ts';
import { SaleDocument } from '../../src/contract/sale-document.ts';
import { cli } from '../support/flashgate.js';

const read = (file) => readFileSync(file, 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();
const reference = read('docs/reference.md').replaceAll(/ +/g, ' ');

test('the reference and the payments page have exactly the variables that the source reads', () => {
  const variable = /(FLASHGATE_[A-Z_]+)/g;
  expect(found(reference + read('docs/payments.md'), variable)).toEqual(
    found(filesIn('src', '.ts').map(read).join(), variable),
  );
});

test('the reference has exactly the commands', async () => {
  const commands = found((await cli(['--help'])).output, /^ {2}([a-z][\w-]+)/gm).filter((name) => name !== 'help');
  expect(found(reference, /^\| `flashgate ([\w-]+)/gm)).toEqual(commands);
});

test('the reference has exactly the error codes, and every field of a sale', () => {
  const codes = Object.entries(REFUSALS).map(([code, [status]]) => `${status} | \`${code}\``);
  expect(found(reference, /^\| (\d{3} \| `\w+`)/gm)).toEqual(codes.sort());
  expect(Object.keys(SaleDocument.properties).filter((field) => !reference.includes(`\`${field}\``))).toEqual([]);
});

test('every link between files leads to one', () => {
  const links = ['README.md', 'README.zh.md', 'CONTRIBUTING.md', ...filesIn('docs', '.md')].flatMap((page) =>
    found(read(page), /(?:\]\(|src=")([^:#)"]+)[#)"]/g).map((link) => join(dirname(page), link)),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !existsSync(link))).toEqual([]);
});
