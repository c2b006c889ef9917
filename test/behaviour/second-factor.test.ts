import { createHmac } from 'node:crypto';
import { Secret } from 'otpauth';
import { expect, test } from 'vitest';
import { outcome } from '../support/driver.js';
import { useFlashgate } from '../support/profile.js';
import { asConsole, hire, PASSWORD } from '../support/staff.js';

const flashgate = await useFlashgate();
const owner = await hire(flashgate, 'olga', 'owner');
const signIn = ({ email }, fields) =>
  asConsole(flashgate, '', 'POST', '/admin/session', { json: { email, password: PASSWORD, ...fields } });

/** Follows RFC 6238 by hand, as an authenticator app would. */
function codeOf(secret, stepsLater = 0) {
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(Math.floor(Date.now() / 30_000) + stepsLater, 4);
  const digest = createHmac('sha1', Secret.fromBase32(secret).bytes).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

async function setUp(member) {
  const { secret } = (await member.call('POST', '/admin/second-factor/secrets')).body;
  const json = { secret, code: codeOf(secret), password: PASSWORD };
  return { secret, ...(await member.call('PUT', '/admin/second-factor', { json })).body };
}

test('with a second factor a password is not enough, and each code works once', async () => {
  const sam = await hire(flashgate, 'sam', 'support');
  const { secret, recoveryCodes } = await setUp(sam);
  const statuses = [];
  const next = codeOf(secret, 1);
  for (const code of [undefined, next, next, recoveryCodes[0].toLowerCase(), recoveryCodes[0]])
    statuses.push((await signIn(sam, { code })).status);
  expect(statuses).toEqual([401, 200, 401, 200, 401]);
});

test('staff change their own password, which takes the old one and ends their other sessions', async () => {
  const tom = await hire(flashgate, 'tom', 'viewer');
  const other = (await signIn(tom)).headers['set-cookie'][0].split(';')[0];
  const change = (password) =>
    tom.call('PUT', '/admin/password', { json: { password, newPassword: 'another long password' } });
  expect([(await change('a guess')).status, (await change(PASSWORD)).status]).toEqual([403, 200]);
  await expect.poll(async () => (await asConsole(flashgate, other, 'GET', '/v1/admin/sales')).status).toBe(401);
  expect([(await tom.call('GET', '/v1/admin/sales')).status, (await signIn(tom)).status]).toEqual([200, 401]);
});

test('the only owner cannot give up the role', async () => {
  expect(outcome(await owner.call('PATCH', `/v1/admin/staff/${owner.id}`, { json: { role: 'manager' } }))).toBe(
    'wrong_state',
  );
});

test('once an owner requires a second factor, staff without one can only set it up', async () => {
  const una = await hire(flashgate, 'una', 'manager');
  await owner.call('PUT', '/v1/admin/staff-rules', { json: { requiresSecondFactor: true } });
  const look = () => una.call('GET', '/v1/admin/sales');
  await expect.poll(async () => outcome(await look())).toBe('second_factor_required');
  await setUp(una);
  await expect.poll(async () => (await look()).status).toBe(200);
});
