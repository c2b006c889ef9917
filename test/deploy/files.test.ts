import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { readConfig } from '../../dist/platform/config.js';
import { driver } from '../support/driver.js';
import { http, KEYS, startNode } from '../support/flashgate.js';
import { accepts, cached, freePort, launch, mustRun, run, tempFolder } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startRedis } from '../support/redis.js';
import { startSql } from '../support/sql.js';

const [redis, sql] = await Promise.all([use(startRedis()), use(startSql())]);
const stores = { FLASHGATE_REDIS_URL: redis.url, FLASHGATE_DATABASE_URL: await sql.newDatabase() };
async function start(env) {
  const node = await startNode({ ...env, ...stores });
  onTestFinished(() => node.stop());
  return node;
}

test("Compose accepts its file, wants its secrets, and its services' settings sell", async () => {
  const args = ['-f', 'deploy/compose/compose.yaml', 'config', '--format', 'json'];
  const options = (env) => ({ env: { PATH: process.env.PATH, ...env }, install: 'run .ci/install-servers' });
  const compose = cached('compose/bin/docker-compose');
  const { services } = JSON.parse(await mustRun(compose, args, options({ ...KEYS, SQL_PASSWORD: 'secret' })));
  expect((await run(compose, args, options(KEYS))).output).toContain('SQL_PASSWORD');
  expect(readConfig(services.worker.environment).role).toBe('worker');
  const [api] = await Promise.all([start(services['api-1'].environment), start(services.worker.environment)]);
  expect((await (await driver([api.url]).createSale()).win('ann')).state).toBe('held');

  const [node, ...healthCheck] = JSON.parse(/HEALTHCHECK .*?(\[.*\])/.exec(readFileSync('Dockerfile', 'utf8'))[1]);
  expect((await run(node, healthCheck, { env: api.env })).code).toBe(0);
  await api.stop();
  expect((await run(node, healthCheck, { env: api.env })).code).not.toBe(0);
});

test.each(['api', 'worker'])("the Kubernetes %s's selectors, probes and metric match what runs", async (role) => {
  const objects = parseAllDocuments(readFileSync(`deploy/kubernetes/${role}.yaml`, 'utf8')).map((document) =>
    document.toJS(),
  );
  const [deployment] = objects;
  const { metadata, spec } = deployment.spec.template;
  for (const { selector } of objects.map((object) => object.spec).filter(({ selector }) => selector)) {
    expect(selector.matchLabels ?? selector).toEqual(metadata.labels);
  }
  const [container] = spec.containers;
  const node = await start(Object.fromEntries(container.env.map(({ name, value }) => [name, value])));
  if (role === 'api') {
    expect(readConfig({ ...node.env, FLASHGATE_PORT: '0' }).trustedProxies).toContain('10.0.0.0/8');
  }
  for (const probe of ['startupProbe', 'livenessProbe', 'readinessProbe']) {
    expect((await http('GET', node.url + container[probe].httpGet.path)).status).toBe(200);
  }
  const { scaleTargetRef, metrics } = objects.at(-1).spec;
  expect(scaleTargetRef.name).toBe(deployment.metadata.name);
  const { text } = await http('GET', `${node.url}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
  for (const { pods } of metrics.filter(({ pods }) => pods)) expect(text).toContain(`\n${pods.metric.name} `);
});

test('systemd accepts the unit', async () => {
  const { code, output } = await run('systemd-analyze', ['verify', 'deploy/systemd/flashgate.service'], {
    install: 'apt-get install systemd',
  });
  expect([code, output]).toEqual([0, '']);
});

test("the Kubernetes ingress opens every buyer's and shop's route, and no other", async () => {
  const { paths } = parse(readFileSync('deploy/kubernetes/ingress.yaml', 'utf8')).spec.rules[0].http;
  const document = (await http('GET', `${(await start({})).url}/openapi.json`)).body;
  for (const [route, operations] of Object.entries(document.paths)) {
    const isPublic =
      Object.values(operations)[0].tags[0] !== 'process' && !/^\/(admin|v1\/admin|metrics|$)/.test(route);
    expect([route, paths.some(({ path }) => `${route}/`.startsWith(`${path}/`))]).toEqual([route, isPublic]);
  }
});

test("the image's pruning keeps the brokers' clients and drops the development tools", async () => {
  const cwd = tempFolder('image');
  for (const file of ['package.json', 'package-lock.json', 'node_modules'])
    cpSync(file, join(cwd, file), { recursive: true, verbatimSymlinks: true });
  const steps = readFileSync('Dockerfile', 'utf8')
    .replaceAll('\\\n', '')
    .match(/(?<=^RUN ).*npm prune.*/m)[0];
  await mustRun('sh', ['-c', steps.replace('npm ci --include=dev &&', '')], {
    cwd,
    env: { ...process.env, npm_config_offline: 'true' },
  });
  const canImport = async (name) => (await run(process.execPath, ['-e', `import('${name}')`], { cwd })).code === 0;
  for (const name of Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).peerDependencies)) {
    expect([name, await canImport(name)]).toEqual([name, true]);
  }
  expect(await canImport('vite')).toBe(false);
});

test("Caddy's recipe sells over TLS, passes the buyer's address on, and closes the operator's routes", async () => {
  const node = await start({ FLASHGATE_TRUSTED_PROXIES: '127.0.0.1' });
  const [port, folder] = [await freePort(), tempFolder('caddy')];
  const site = readFileSync('deploy/caddy/Caddyfile', 'utf8')
    .replace('flash.shop.example {', `localhost:${port} {\nbind 127.0.0.1\ntls internal`)
    .replace('127.0.0.1:8080', `127.0.0.1:${node.port}`);
  writeFileSync(
    join(folder, 'Caddyfile'),
    `{\nadmin off\nskip_install_trust\nauto_https disable_redirects\n}\n${site}`,
  );
  const caddy = launch(cached('caddy/bin/caddy'), ['run'], {
    cwd: folder,
    env: { HOME: folder },
    install: 'run .ci/install-servers',
  });
  onTestFinished(() => caddy.stop());
  await caddy.ready(() => accepts(port));

  const statusOf = (path, localAddress) =>
    new Promise((resolve, reject) => {
      const ca = readFileSync(join(folder, '.local/share/caddy/pki/authorities/local/root.crt'));
      const headers = { host: 'localhost', authorization: `Bearer ${KEYS.FLASHGATE_ADMIN_KEY}` };
      get(
        { host: '127.0.0.1', servername: 'localhost', port, path, localAddress, ca, headers, agent: false },
        (response) => resolve(response.resume().statusCode),
      ).on('error', reject);
    });
  const flashgate = driver([node.url]);
  const sale = await flashgate.createSale();
  await expect.poll(() => statusOf(`/s/${sale.id}`, '127.0.0.2')).toBe(200);
  for (const path of ['/admin', '/v1/admin/sales', '/v1/%61dmin/sales', '/metrics']) {
    expect([path, await statusOf(path, '127.0.0.2'), await statusOf(path, '127.0.0.1')]).toEqual([path, 403, 200]);
  }
  await flashgate.setRules([{ on: 'reads', per: 'ip', algorithm: 'fixed_window', limit: 1, windowSeconds: 60 }]);
  const statuses = [];
  for (const address of ['127.0.0.2', '127.0.0.2', '127.0.0.3']) statuses.push(await statusOf(sale.path, address));
  expect(statuses).toEqual([200, 429, 200]);
});
