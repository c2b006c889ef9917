import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { startEmbedded } from '../support/deployment.js';
import { CLI, cli, http, inParallel } from '../support/flashgate.js';
import { freePort, launch, tempFolder, until } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const { env } = flashgate.nodes[0];

function fileWith(content) {
  const file = join(tempFolder('file'), 'sale.yaml');
  writeFileSync(file, content);
  return file;
}

const YAML = `id: from-yaml
name: 2027
opensAt: 2020-01-01T00:00:00+08:00
closesAt: 2099-01-01T00:00:00+08:00
currency: CNY
entry: direct
items:
  - { sku: 007, name: Phone, price: 19.90, stock: 3 }
`;

test('apply, token and audit run a sale', async () => {
  expect(await cli(['apply', fileWith(YAML)], env)).toMatchObject({ code: 0 });
  const bearer = (await cli(['token', 'ann'], env)).output.trim();
  const { body } = await flashgate.handleOf('from-yaml').send('ann', { sku: '007', bearer });
  expect(body).toMatchObject({ state: 'held', sku: '007', buyer: 'ann', total: '19.90' });
  expect(await cli(['audit', 'from-yaml'], env)).toMatchObject({
    code: 0,
    output: expect.stringContaining('Balanced'),
  });
});

const inList = (text) => `- ${text.trim().replaceAll('\n', '\n  ')}\n`;

test.each([
  ['documents', (sales) => `---\n${sales.join('---\n')}---\n`],
  ['list', (sales) => sales.map(inList).join('')],
  ['named', (sales) => `sales:\n${sales.map(inList).join('')}`],
])('apply takes a file of several sales: %s', async (kind, fileOf) => {
  const sales = [1, 2].map((number) => YAML.replace('from-yaml', kind + number));
  const broken = await cli(['apply', fileWith(fileOf([sales[0], sales[1].replace('entry', 'entri')]))], env);
  expect(broken.output).toContain('sale 2: entri is not a known field');
  expect((await flashgate.admin('GET', `/sales/${kind}1`)).status).toBe(404);
  expect((await cli(['apply', fileWith(fileOf([sales[0], sales[0]]))], env)).output).toContain('two sales with the id');
  expect((await cli(['apply', fileWith(fileOf(sales))], env)).code).toBe(0);
  expect((await flashgate.admin('GET', `/sales/${kind}2`)).body.items).toMatchObject([{ sku: '007', price: '19.90' }]);
});

test('audit exits 1 when the counts disagree', async () => {
  await cli(['apply', fileWith(YAML.replace('from-yaml', 'tampered').replace('007', 'odd'))], env);
  new Database(join(env.FLASHGATE_DATA_DIR, 'flashgate.db'))
    .exec("UPDATE items SET sold = 1 WHERE sku = 'odd'")
    .close();
  expect(await cli(['audit', 'tampered'], env)).toMatchObject({
    code: 1,
    output: expect.stringContaining('NOT balanced'),
  });
});

test('errors say what to do', async () => {
  const errorOf = async (args, more) => (await cli(args, { ...env, ...more })).output;
  expect(await errorOf(['apply', fileWith(YAML.replace('id: from-yaml', ''))])).toContain('needs an id');
  expect(await errorOf(['apply', fileWith('items: [')])).toMatch(/cannot be read.*line 1/);
  expect(await errorOf(['audit', 'x', '--url', `http://127.0.0.1:${await freePort()}`])).toContain('--url');
  expect(await errorOf(['audit', 'x'], { FLASHGATE_ADMIN_KEY: 'x'.repeat(32) })).toContain('Set FLASHGATE_ADMIN_KEY');
});

test('a backup taken while selling opens, balanced', async () => {
  const sale = await flashgate.createSale({ stock: 1_000_000 });
  const first = await sale.win('first');
  const folder = tempFolder('backup');
  let isCopying = true;
  const createBuy = inParallel(8, 8, async (lane) => {
    for (let round = 0; isCopying; round++) await sale.buy(`${lane}-${round}`);
  });
  const { code } = await cli(['backup', join(folder, 'flashgate.db')], env);
  isCopying = false;
  await createBuy;
  expect(code).toBe(0);
  const restored = await startEmbedded({ FLASHGATE_DATA_DIR: folder });
  onTestFinished(restored.stop);
  expect((await restored.shop('GET', first.id)).body).toEqual(first);
  expect((await restored.handleOf(sale.id).counts())[0].held).toBeGreaterThan(1);
});

test("the demo's curl line wins a unit", async () => {
  const demo = launch(process.execPath, [CLI, 'demo'], { env: { FLASHGATE_PORT: await freePort() } });
  onTestFinished(() => demo.stop('SIGTERM'));
  const [line, url, body] = await until('the curl line', () => /curl -X POST (\S+).* -d '(.*)'/.exec(demo.output));
  const headers = Object.fromEntries([...line.matchAll(/-H '(.*?): (.*?)'/g)].map(([, name, value]) => [name, value]));
  expect(await http('POST', url, { headers, body })).toMatchObject({ status: 201, body: { state: 'held' } });
});
