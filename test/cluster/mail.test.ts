import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCluster, startEmbedded } from '../support/deployment.js';
import { inSeconds } from '../support/driver.js';
import { countBy, inParallel } from '../support/flashgate.js';
import { startMailpit, startSmtpServer, withAddress } from '../support/mail.js';
import { forThisTest } from '../support/profile.js';
import { makeCertificates } from '../support/tls.js';

const WINNERS = 300;
const IN_FLIGHT = 5;

test('killing the mail server and then the worker loses no message, and repeats only those in flight', async () => {
  const mailpit = await forThisTest(startMailpit());
  const flashgate = await forThisTest(startCluster({ apis: 1, workers: 1 }));
  // Only the worker is given the mail server.
  const [worker] = flashgate.workers;
  Object.assign(worker.env, mailpit.env);
  await worker.restart();
  const sale = await flashgate.createSale({ entry: 'raffle', stock: WINNERS, opensAt: inSeconds(3000) });
  await inParallel(WINNERS, 20, (index) => sale.join('', withAddress(`buyer${index}`)));
  await sale.save({ opensAt: inSeconds(-1) });
  const wins = async () =>
    (await mailpit.all()).filter(({ subject }) => subject.startsWith('It is yours')).map(({ recipient }) => recipient);

  await expect.poll(async () => (await wins()).length).toBeGreaterThan(20);
  await mailpit.stop();
  await mailpit.start();
  await expect.poll(async () => (await wins()).length).toBeGreaterThan(120);
  await worker.restart();
  await expect.poll(async () => Object.keys(countBy(await wins())).length, { timeout: 60_000 }).toBe(WINNERS);
  expect((await wins()).length).toBeLessThanOrEqual(WINNERS + 2 * IN_FLIGHT);
});

test.each([
  ['smtps', { secure: true }],
  ['smtp', {}],
])('%s:// sends over TLS, and only to a server that its CA vouches for', async (scheme, options) => {
  const { ca, cert, key } = await makeCertificates();
  const smtp = await forThisTest(startSmtpServer({ ...options, cert: readFileSync(cert), key: readFileSync(key) }));
  const winWith = async (query) => {
    const url = `${smtp.env.FLASHGATE_SMTP_URL.replace('smtp', scheme)}?${query}`;
    const flashgate = await forThisTest(startEmbedded({ ...smtp.env, FLASHGATE_SMTP_URL: url }));
    await (await flashgate.createSale()).win('ann', withAddress('ann'));
    return async () => (await flashgate.admin('GET', '/messages')).body.messages;
  };
  await expect
    .poll(await winWith('ssl-mode=VERIFY_IDENTITY'))
    .toMatchObject([{ state: 'pending', result: expect.stringMatching(/certificate/) }]);
  await expect.poll(await winWith(`ssl-ca=${ca}`)).toMatchObject([{ state: 'sent' }]);
});
