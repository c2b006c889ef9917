import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { readConfig } from '../../dist/runtime/config.js';
import { driver } from '../support/driver.js';
import { http, KEYS, startNode } from '../support/flashgate.js';
import { cached, mustRun, run } from '../support/processes.js';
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
