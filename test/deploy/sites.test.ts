import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';

import { inspect, press, sees, useBrowser } from '../support/browser.js';
import { fill, follow, openConsole } from '../support/console.js';
import { startEmbedded } from '../support/deployment.js';
import { http } from '../support/flashgate.js';
import { useServer } from '../support/loopback.js';
import { accepts, cached, freePort, launch, tempFolder } from '../support/processes.js';
import { use } from '../support/profile.js';
import { cookieJar, siteDocument } from '../support/sites.js';

const flashgate = await use(startEmbedded());
const [node] = flashgate.nodes;
const newPage = await useBrowser();
const site = await useServer(async (request, response) => {
  const body = (await request.toArray()).join('');
  response.writeHead(request.url === '/private' ? 403 : 200, { 'content-type': 'text/html', 'set-cookie': 'own=1' });
  response.end(`<title>Shop</title>The shop has ${request.method} ${request.url} ${body}`);
});

const shipped = (name, id) =>
  readFileSync(`deploy/sites/${name}`, 'utf8')
    .replace('127.0.0.1:8080', `127.0.0.1:${node.port}`)
    .replace('127.0.0.1:3000', new URL(site.url).host)
    .replace('/sites/launch/', `/sites/${id}/`);

const CONNECTORS = {
  nginx({ id, port, folder }) {
    const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder};`);
    const own = shipped('nginx.conf', id).replace('listen 80', `listen 127.0.0.1:${port}`);
    const file = join(folder, 'nginx.conf');
    writeFileSync(
      file,
      `master_process off; pid ${folder}/pid; events {} http { access_log off; ${paths.join(' ')}\n${own} }`,
    );
    return launch('/usr/sbin/nginx', ['-c', file, '-e', 'stderr', '-g', 'daemon off;'], {
      install: 'apt-get install nginx',
    });
  },

  caddy({ id, port, folder }) {
    const own = shipped('Caddyfile', id).replace('shop.example {', `http://:${port} {\nbind 127.0.0.1`);
    writeFileSync(join(folder, 'Caddyfile'), `{\nadmin off\n}\n${own}`);
    return launch(cached('caddy/bin/caddy'), ['run'], {
      cwd: folder,
      env: { HOME: folder },
      install: 'run .ci/install-servers',
    });
  },

  async workerd({ id, key, port, folder }) {
    const lib = { entry: 'deploy/sites/worker.js', formats: ['es'], fileName: () => 'worker.js' };
    const resolve = {
      alias: { 'flashgate/site': new URL(import.meta.resolve('../../dist/connector/index.js')).pathname },
    };
    await build({ configFile: false, logLevel: 'error', resolve, build: { lib, outDir: folder } });
    // On Cloudflare, a Worker's fetch of its own route goes to the origin. The second worker plays that part.
    const toOrigin = `(request) => fetch(new Request(request.url.replace('http://127.0.0.1:${port}', '${site.url}'), request))`;
    writeFileSync(join(folder, 'origin.js'), `export default { fetch: ${toOrigin} }`);
    const variables = { FLASHGATE_URL: node.url, FLASHGATE_SITE: id, FLASHGATE_SITE_KEY: key };
    const bindings = Object.entries(variables).map(([name, text]) => `(name = "${name}", text = "${text}")`);
    const worker = (name, outbound) =>
      `(name = "${name}", worker = (modules = [(name = "main", esModule = embed "${name}.js")], compatibilityDate = "2026-01-01", globalOutbound = "${outbound}", bindings = [${bindings}]))`;
    writeFileSync(
      join(folder, 'config.capnp'),
      `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [${worker('worker', 'origin')}, ${worker('origin', 'loopback')}, (name = "loopback", network = (allow = ["local"]))],
        sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "worker")]);`,
    );
    return launch(createRequire(import.meta.url)('workerd').default, ['serve', 'config.capnp'], {
      cwd: folder,
      install: 'npm ci',
    });
  },
};

async function connect(name, { id, key }, port) {
  const child = await CONNECTORS[name]({ id, key, port, folder: tempFolder(name) });
  onTestFinished(() => child.stop());
  await child.ready(() => accepts(port));
}

async function startDoor(name, fields) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { body } = await flashgate.admin('PUT', `/sites/${name}-${port}`, siteDocument([url], fields));
  await connect(name, body, port);
  return { url, id: body.id, change: (json) => flashgate.admin('PATCH', `/sites/${body.id}`, json) };
}

describe.each(Object.keys(CONNECTORS))('behind %s', (name) => {
  test('a queue that does not exist does not take the site down', async () => {
    const port = await freePort();
    await connect(name, { id: 'typo', key: 'none' }, port);
    expect((await cookieJar().open(`http://127.0.0.1:${port}/a`)).text).toContain('GET /a');
  });

  test('a visitor arrives where they asked, nobody else gets in, and the site outlives Flashgate', async () => {
    const { url, change } = await startDoor(name, { idleMinutes: 1 });
    const ann = cookieJar();
    const setOut = await ann.send('GET', `${url}/a?b=%20`);
    expect([setOut.status, setOut.headers['cache-control']]).toEqual([302, 'no-store']);
    const link = (await http('GET', setOut.headers.location)).headers.location;
    expect(await ann.open(link)).toMatchObject({
      url: `${url}/a?b=%20`,
      text: expect.stringContaining('GET /a?b=%20'),
    });
    expect((await ann.send('POST', `${url}/cart`, { body: 'one' })).text).toContain('POST /cart one');
    expect((await ann.send('GET', `${url}/private`)).status).toBe(403);
    const first = ann.cookie;

    await change({ paused: true });
    expect((await cookieJar().open(link)).url).toMatch(/\/s\/.*&refused$/);
    expect((await cookieJar(first.replace(/\.\d/, '.9')).open(url)).url).toContain(`${node.url}/s/`);
    const spoofed = { 'x-forwarded-uri': '/open', 'x-forwarded-method': 'GET', 'x-forwarded-host': 'evil.example' };
    const posted = await http('POST', `${url}/cart`, { body: 'one', headers: spoofed });
    expect([posted.status, posted.text]).toEqual([503, expect.stringContaining(`${node.url}/s/`)]);
    for (const count of [3, 120]) {
      const headers = Object.fromEntries(
        Array.from({ length: count }, (_header, index) => [`x-${index}`, 'x'.repeat(7000)]),
      );
      expect((await http('GET', url, { headers }).catch(() => ({ text: '' }))).text).not.toContain('The shop has');
    }
    expect((await http('GET', `${url}/open/..%2fshop`)).status).toBe(302);
    expect((await http('POST', `${url}/open/paid`, { body: 'yes' })).text).toContain('POST /open/paid yes');

    const cookiesOf = async () =>
      (await ann.send('GET', url)).headers['set-cookie'].map((each) => each.split('=')[0]).sort();
    await expect.poll(cookiesOf).toEqual([first.split('=')[0], 'own']);

    await node.stop();
    onTestFinished(node.start);
    await expect
      .poll(async () => (await http('POST', `${url}/cart`, { body: 'two' })).text)
      .toContain('POST /cart two');
    expect((await cookieJar().open(`${url}/a`)).text).toContain('GET /a');
  });
});

test('a queue is made in the console, and a browser waits in it over a reload and a second tab', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const wallTime = (ms) => new Date(Date.now() + ms).toISOString().slice(0, 16);
  const staff = await openConsole(newPage, `${node.url}/admin`, { timezoneId: 'UTC' });
  await follow(staff, 'Site queues');
  await follow(staff, 'New queue for a site');
  await fill(staff, {
    Name: 'Launch day',
    'Opens · UTC': wallTime(600_000),
    'Closes · UTC': wallTime(3_600_000),
    "The site's addresses, one on each line": `${url}/shop`,
    'Message for those who wait': 'Back in <b>stock</b>',
  });
  await inspect(staff, 'console-new-site');
  await press(staff, 'Save');
  await press(staff, 'Pause');
  await sees(staff, 'Resume');
  const id = staff.url().split('/').at(-1);
  await connect('nginx', { id }, port);

  const page = await newPage();
  await page.goto(`${url}/shoes?size=42#reviews`);
  for (const text of ['You are in the draw', 'Back in <b>stock</b>']) await sees(page, text);
  await inspect(page, 'queue-draw');
  await flashgate.admin('PUT', `/sites/${id}`, siteDocument([url], { message: 'Thank you for waiting.' }));
  await page.reload();
  await sees(page, 'The queue is paused');
  await sees(page, 'Ahead of you');
  await inspect(page, 'queue-paused');
  const tab = await page.context().newPage();
  await tab.goto(`${url}/socks`);
  await sees(tab, 'You are in the queue');
  const friend = await newPage({ locale: 'zh-CN' });
  await friend.goto(page.url());

  await press(staff, 'Resume');
  await sees(page, 'The shop has GET /shoes?size=42');
  await sees(tab, 'The shop has GET /socks');
  await sees(friend, '无法通过此链接进入');
  await inspect(friend, 'queue-copied-link');
  expect(page.url()).toBe(`${url}/shoes?size=42#reviews`);
  expect((await flashgate.admin('GET', `/sites/${id}`)).body).toMatchObject({ letIn: 1, waiting: 0, didNotCome: 0 });
  await press(staff, 'Link for staff');
  await sees(staff, `${url}/?flashgate=`);
  await inspect(staff, 'console-site');
});
