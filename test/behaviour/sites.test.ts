import { hash, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { outcome, saleDocument } from '../support/driver.js';
import { useFlashgate } from '../support/profile.js';
import { siteDocument } from '../support/sites.js';

const flashgate = await useFlashgate();
const ORIGIN = 'https://shop.example';
const newTrip = () => randomBytes(16).toString('hex');

async function newSite(fields) {
  const id = `site-${newTrip().slice(0, 8)}`;
  const created = await flashgate.admin('PUT', `/sites/${id}`, siteDocument([ORIGIN], fields));
  expect(created.status).toBe(201);
  await flashgate.agreeOn(`/sales/${id}`);
  const asVisitor = (path, trip, json) => flashgate.call('POST', path, { bearer: `visitor_${trip}`, json });
  return {
    ...created.body,
    read: async () => (await flashgate.admin('GET', `/sites/${id}`)).body,
    join: (trip) => asVisitor(`/v1/sales/${id}/room`, trip, {}),
    redeem: (trip, to) => asVisitor(`/v1/sites/${id}/tickets`, trip, { to }),
    enter: async (trip, to = `${ORIGIN}/a`) =>
      (await flashgate.call('GET', `/v1/sites/${id}/enter?${new URLSearchParams({ to, trip })}`)).headers.location,
    check: (headers) =>
      flashgate.call('GET', `/v1/sites/${id}/check`, {
        headers: {
          'x-forwarded-host': 'shop.example',
          'x-forwarded-uri': '/a',
          'x-forwarded-method': 'GET',
          ...headers,
        },
      }),
  };
}

test('a site has its defaults and a key that stays, shares its ids with sales, and shows its key nowhere else', async () => {
  const site = await newSite();
  expect([Date.parse(site.opensAt) - Date.parse(site.holdsFrom), site.idleMinutes]).toEqual([3_600_000, 20]);
  const again = await flashgate.admin('PUT', `/sites/${site.id}`, siteDocument([`${ORIGIN}/`], { admitPerMinute: 5 }));
  expect([again.status, again.body.key, again.body.origins]).toEqual([200, site.key, [ORIGIN]]);

  const sale = await flashgate.createSale();
  expect(outcome(await flashgate.admin('PUT', `/sites/${sale.id}`, siteDocument([ORIGIN])))).toBe('name_taken');
  expect(outcome(await flashgate.admin('PUT', `/sales/${site.id}`, saleDocument()))).toBe('name_taken');
  expect((await flashgate.admin('PUT', '/sites/x', siteDocument([`${ORIGIN}/shop`]))).body.detail).toContain(
    'origins[0]',
  );
  expect((await flashgate.admin('GET', '/sales')).text).not.toContain(site.id);

  const reads = [`/s/${site.id}`, `/v1/sales/${site.id}`, `/v1/sales/${site.id}/status`, `/v1/sites/${site.id}/rules`];
  const answers = await Promise.all([
    ...reads.map((path) => flashgate.call('GET', path)),
    ...[`/sales/${site.id}`, '/sites', '/actions'].map((path) => flashgate.admin('GET', path)),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 401, 200, 200, 200]);
  expect(answers.filter(({ text }) => text.includes(site.key))).toEqual([]);
});

test('with nobody waiting a visitor sees no page, until the rate is used up', async () => {
  const site = await newSite({ admitPerMinute: 1 });
  expect(await site.enter(newTrip(), 'https://evil.example/')).toMatch(/^https:\/\/shop.example\/\?flashgate=/);
  const trip = newTrip();
  expect(await site.enter(trip)).toMatch(new RegExp(`/s/${site.id}\\?to=.*&trip=${trip}$`));
  expect(outcome(await site.redeem(trip))).toBe('not_found');
  expect(await site.read()).toMatchObject({ letIn: 1, waiting: 0 });
});

test('a ticket from before the queue holds starts no visit, then or later', async () => {
  const holdsFrom = Date.now() + 120_000;
  const site = await newSite({ opensInMs: 600_000, holdsFrom: new Date(holdsFrom).toISOString() });
  const nonce = newTrip();
  const link = await site.enter(hash('sha256', nonce).slice(0, 32));
  expect(link).toContain(`?flashgate=${holdsFrom}.`);
  const back = await site.check({
    cookie: `flashgate_${site.id}=${nonce}`,
    'x-forwarded-uri': link.slice(ORIGIN.length),
  });
  expect([back.headers.location, back.headers['set-cookie']]).toEqual([`${ORIGIN}/a`, undefined]);
});

test('those who come early are drawn, keep their place, and redeem it once', async () => {
  const site = await newSite({ opensInMs: 600_000 });
  const trips = [newTrip(), newTrip(), newTrip()];
  const { entrant } = (await site.join(trips[0])).body;
  for (const trip of trips) expect((await site.join(trip)).body).toMatchObject({ place: null, isDrawn: true });
  expect([outcome(await site.redeem(trips[0])), (await site.read()).waiting]).toEqual(['not_your_turn', 3]);

  await flashgate.admin('PUT', `/sites/${site.id}`, siteDocument([ORIGIN]));
  await expect
    .poll(async () => (await site.redeem(trips[0], `${ORIGIN}/a?b=%20+`)).body.url)
    .toContain('/a?b=%20+&flashgate=');
  expect((await site.join(trips[0])).body).toMatchObject({ entrant, state: 'done' });
  expect((await site.redeem(trips[0])).status).toBe(201);
  await expect.poll(site.read).toMatchObject({ letIn: 1, didNotCome: 2, waiting: 0 });
});

test('a pause holds everyone, and letting everyone in needs no place', async () => {
  const site = await newSite();
  const trip = newTrip();
  await flashgate.admin('PATCH', `/sites/${site.id}`, { paused: true });
  await flashgate.agreeOn(`/sales/${site.id}`);
  expect(await site.enter(trip)).toContain('/s/');
  expect([(await site.join(trip)).body.place, outcome(await site.redeem(trip))]).toEqual([1, 'not_your_turn']);
  await flashgate.admin('PATCH', `/sites/${site.id}`, { isOpenToAll: true });
  await expect
    .poll(async () => [(await site.check()).status, (await site.redeem(newTrip())).status])
    .toEqual([200, 201]);
});

test('the challenge applies to a place and to walking in, and a visitor is nobody in a sale', async () => {
  const site = await newSite({ challenge: 'always' });
  expect(outcome(await site.join(newTrip()))).toBe('challenge_required');
  expect(await site.enter(newTrip())).toContain('/s/');
  expect(outcome(await site.redeem(newTrip()))).toBe('not_found');
  const room = await flashgate.createSale({ entry: 'room' });
  const asVisitor = await flashgate.call('POST', `${room.path}/room`, { bearer: `visitor_${newTrip()}`, json: {} });
  expect(outcome(asVisitor)).toBe('unauthenticated');
});

test("staff skip the queue, and their cookie outlives one change of the site's key but not two", async () => {
  const site = await newSite({ opensInMs: 600_000 });
  const { url } = (await flashgate.admin('POST', `/sites/${site.id}/staff-links`)).body;
  const [cookie] = (await site.check({ 'x-forwarded-uri': url.slice(ORIGIN.length) })).headers['set-cookie'][0].split(
    ';',
  );
  for (const status of [200, 302]) {
    const { key } = (await flashgate.admin('POST', `/sites/${site.id}/keys`)).body;
    await flashgate.agreeOn(`/sales/${site.id}`);
    await expect
      .poll(async () => (await flashgate.call('GET', `/v1/sites/${site.id}/rules`, { bearer: key })).status)
      .toBe(200);
    await expect.poll(async () => (await site.check({ cookie })).status).toBe(status);
  }
});
