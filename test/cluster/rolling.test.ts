import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { verifyWebhook } from '../../src/client/shop.ts';
import { startCluster } from '../support/deployment.js';
import { inSeconds } from '../support/driver.js';
import { CLI, http, jwt, KEYS, startNode } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { startNginx } from '../support/nginx.js';
import { launch, tempFolder, until } from '../support/processes.js';
import { use } from '../support/profile.js';

const OLD = {
  FLASHGATE_SECRET: KEYS.FLASHGATE_SECRET,
  FLASHGATE_BUYER_SECRET: KEYS.FLASHGATE_BUYER_SECRET,
  FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET,
};
const NEW = {
  FLASHGATE_SECRET: 'new-own-secret-for-tests-0123456789abcdef',
  FLASHGATE_BUYER_SECRET: 'new-buyer-secret-for-tests-0123456789abcdef',
  FLASHGATE_WEBHOOK_SECRET: `whsec_${btoa('a new webhook secret for the tests')}`,
};
const asAlso = (secrets) => Object.fromEntries(Object.keys(OLD).map((name) => [`${name}_ALSO`, secrets[name]]));

/** For each order, the secrets with which the shop could verify its event. */
const verifiedBy = new Map();
const shop = await useServer(async (request, response) => {
  const body = await text(request);
  const verifies = (secrets) => {
    try {
      return verifyWebhook(secrets.FLASHGATE_WEBHOOK_SECRET, body, request.headers);
    } catch {
      return false;
    }
  };
  verifiedBy.set(JSON.parse(body).data.id, [OLD, NEW].filter(verifies));
  response.end();
});
const cluster = await use(
  startCluster({
    apis: 2,
    workers: 1,
    env: { ...OLD, FLASHGATE_WEBHOOK_URL: shop.url, FLASHGATE_TRUSTED_PROXIES: '127.0.0.1' },
  }),
);
const nginx = await use(startNginx(cluster.apis));

test('all three secrets are changed node by node in the middle of a rehearsal, and no buyer fails or loses a place', async () => {
  const sale = await cluster.createSale({ entry: 'pass' });
  const room = await cluster.createSale({ entry: 'room', opensAt: inSeconds(3000) });
  const as = (buyer, secrets) => ({
    bearer: jwt({ sub: buyer, exp: Date.now() / 1000 + 3600 }, secrets.FLASHGATE_BUYER_SECRET),
  });
  const { entrant } = (await room.join('', as('waiter', OLD))).body;
  const passFor = async (buyer, secrets) => (await sale.pass('', as(buyer, secrets))).body.pass;
  async function expectSold(pass, verifiers) {
    const { status, body: order } = await sale.send('', { bearer: pass });
    expect(status).toBe(202);
    await expect.poll(() => verifiedBy.get(order.id), { timeout: 30_000 }).toEqual(verifiers);
  }
  async function roll(env) {
    for (const node of cluster.nodes) {
      Object.assign(node.env, env);
      expect(await node.stop('SIGTERM')).toBe(0);
      await node.start();
      // The next node may stop only once nginx sends buyers to this one again.
      const metrics = () => http('GET', `${node.url}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
      if (cluster.apis.includes(node))
        await expect.poll(async () => (await metrics()).text).toContain(' /v1/sales/{sale}/');
    }
  }

  const file = join(tempFolder('report'), 'report.json');
  const flags = '--buyers 1200 --stock 600 --rush-seconds 30 --max-seconds 560 --bot-percent 0'.split(' ');
  const rehearsal = launch(process.execPath, [CLI, 'rehearse', '--url', nginx.url, '--json', file, ...flags], {
    env: KEYS,
  });
  const [id] = await until('the rehearsal to begin', () => /rehearsal-\w+/.exec(rehearsal.output));
  async function changeAdmitRate(from, to) {
    const changes = [{ field: 'room.admitPerSecond', from, to }];
    expect((await cluster.admin('PATCH', `/sales/${id}`, { changes })).status).toBe(200);
  }
  // At this pace the line is served throughout, and needs about eight minutes to sell out, far more than the restarts do.
  await changeAdmitRate(600, 1);

  await expect(
    startNode({ ...cluster.apis[0].env, FLASHGATE_PORT: undefined, ...NEW, ...asAlso(OLD) }),
  ).rejects.toThrow('_ALSO');
  await roll(asAlso(NEW));
  await until('the first win', () => /; [1-9]\d* won/.test(rehearsal.output), 120_000);
  const signedWithOld = [await passFor('ann', OLD), await passFor('bob', NEW), await passFor('cat', OLD)];
  await expectSold(signedWithOld[0], [OLD, NEW]);
  await roll({ ...NEW, ...asAlso(OLD) });
  await expectSold(signedWithOld[1], [OLD, NEW]);
  const signedWithNew = await passFor('dan', OLD);
  await roll(asAlso({}));
  expect(rehearsal.hasExited).toBe(false);
  await changeAdmitRate(1, 600);
  await expectSold(signedWithNew, [NEW]);
  expect((await sale.send('', { bearer: signedWithOld[2] })).status).toBe(401);
  expect((await room.join('', as('waiter', OLD))).status).toBe(401);
  expect((await room.join('', as('waiter', NEW))).body).toMatchObject({ entrant, state: 'waiting' });

  expect(await rehearsal.exited, rehearsal.output.slice(-3000)).toBe(0);
  expect(JSON.parse(readFileSync(file, 'utf8')).errors.buyers).toEqual({});
}, 600_000);
