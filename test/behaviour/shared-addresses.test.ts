import { expect, test } from 'vitest';
import { BuyerClient } from '../../src/client/index.ts';
import { inSeconds, outcome } from '../support/driver.js';
import { countBy, inParallel, tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate(
  { FLASHGATE_TRUSTED_PROXIES: '127.0.0.1', FLASHGATE_MAX_LAG_MS: 60_000 },
  { guards: 'default' },
);
const [url] = flashgate.urls;
const from = (address) => ({ 'x-forwarded-for': address });

test('wrong passwords from elsewhere do not lock the owner out, and guessing stays slow', async () => {
  const sale = await flashgate.createSale({ accounts: true, entry: 'pass', challenge: 'suspicious' });
  const post = (route, password, address) =>
    flashgate.call('POST', `${sale.path}/${route}`, { json: { name: 'pat', password }, headers: from(address) });
  await post('accounts', 'correct horse', '192.0.2.1');
  const guesses = await inParallel(12, 1, async () => outcome(await post('sessions', 'wrong horse', '192.0.2.66')));
  expect(countBy(guesses)).toEqual({ unauthenticated: 10, rate_limited: 2 });
  const session = await post('sessions', 'correct horse', '192.0.2.1');
  expect(session.status).toBe(201);
  expect((await sale.pass('', { bearer: session.body.token, headers: from('192.0.2.1') })).status).toBe(201);

  const spread = await inParallel(12, 2, async (index) =>
    outcome(await post('sessions', 'wrong horse', `192.0.2.${100 + index}`)),
  );
  expect(countBy(spread)).toEqual({ unauthenticated: 8, challenge_required: 4 });
  expect((await new BuyerClient({ url, sale: sale.id }).logIn('pat', 'correct horse')).buyer).toBe(
    'flashgate-account:pat',
  );
});

test('clients that share a limited address solve one challenge each, and all get in', async () => {
  await flashgate.setRules([{ on: 'room', per: 'ip', algorithm: 'fixed_window', limit: 6, windowSeconds: 3 }]);
  const sale = await flashgate.createSale({ entry: 'room', challenge: 'always', opensAt: inSeconds(600) });
  const seen = [];
  const watchingFetch = async (address, options) => {
    // Solving may outlast the window, so neighbours fill it again until a solution has met the limit.
    if (options.headers['flashgate-challenge'] && !seen.includes('solution refused'))
      await inParallel(6, 6, (index) => sale.join(`neighbour-${index}`));
    const response = await fetch(address, options);
    if (address.endsWith('/challenge')) seen.push('challenge');
    if (response.status === 429 && options.headers['flashgate-challenge']) seen.push('solution refused');
    return response;
  };
  const join = (index) =>
    new BuyerClient({ url, sale: sale.id, token: tokenOf(`buyer-${index}`), fetch: watchingFetch }).join();
  expect(countBy((await inParallel(6, 6, join)).map(({ state }) => state))).toEqual({ waiting: 6 });
  expect(countBy(seen)).toEqual({ challenge: 6, 'solution refused': expect.any(Number) });
});

test('a warm-up runs from the opening, whenever the rules were saved', async () => {
  const sale = await flashgate.createSale({ stock: 100, opensAt: inSeconds(-600) });
  await flashgate.setRules([
    { on: 'orders', per: 'all', algorithm: 'fixed_window', limit: 20, windowSeconds: 60, warmUpSeconds: 300 },
  ]);
  expect(countBy(await inParallel(21, 1, (index) => sale.buy(`buyer-${index}`).then(outcome)))).toEqual({
    held: 20,
    rate_limited: 1,
  });
});
