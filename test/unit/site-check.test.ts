import { expect, test } from 'vitest';
import { isOpenPath, withTicket } from '../../src/connector/addresses.ts';
import { SiteCheck } from '../../src/connector/check.ts';
import { SiteKeys, ticketFor } from '../../src/connector/signatures.ts';
import { ownAddress } from '../../src/contract/site-rules.ts';

const MINUTE = 60_000;
const RULES = {
  origins: ['https://shop.example'],
  holdsFrom: 0,
  closesAt: 1000 * MINUTE,
  idleMinutes: 20,
  openPaths: ['/open'],
  isOpenToAll: false,
  publicUrl: 'https://flash.example',
};

function knock({ now = 0, keys = ['a'], rules, method = 'GET', host = 'shop.example', uri = '/shop?a=1', ...headers }) {
  const check = new SiteCheck('launch', new SiteKeys(keys));
  const request = { method, isHttps: true, host, uri, header: (name) => headers[name] };
  const verdict = check.byCookie(request, now) ?? check.byRules({ ...RULES, ...rules }, request, now);
  return { ...verdict, cookie: verdict.cookie?.split(';')[0] };
}

function setOut() {
  const { cookie, location } = knock({});
  const ticket = ticketFor(new SiteKeys(['b', 'a']), new URL(location).searchParams.get('trip'), 5 * MINUTE);
  return { cookie, uri: withTicket('/shop?a=1', ticket) };
}
const admitted = () => knock(setOut()).cookie;

test('a ticket works in the browser that set out, under either key, and nowhere else', () => {
  const back = setOut();
  for (const keys of [['a'], ['b']]) {
    const { location, cookie } = knock({ ...back, keys });
    expect([location, knock({ cookie, keys }).kind]).toEqual(['https://shop.example/shop?a=1', 'pass']);
  }
  for (const change of [{ cookie: undefined }, { cookie: setOut().cookie }, { now: 5 * MINUTE }, { keys: ['c'] }]) {
    const { location, cookie } = knock({ ...back, ...change });
    expect(location).toMatch(/^https:\/\/flash.example\/s\/launch\?.*&refused$/);
    expect(knock({ cookie }).kind).toBe('redirect');
  }
});

test('a second tab has the same trip, and so the same place', () => {
  const first = knock({});
  expect(knock({ cookie: `other=1; ${first.cookie}` }).location).toBe(first.location);
});

test('a cookie with any character changed lets nobody in, nor does one of a key that is gone', () => {
  const cookie = admitted();
  for (let index = 0; index < cookie.length; index++) {
    const forged = cookie.slice(0, index) + (cookie[index] === '9' ? '8' : '9') + cookie.slice(index + 1);
    expect(knock({ cookie: forged }).kind).toBe('redirect');
  }
  expect(
    [
      ['b', 'a'],
      ['c', 'b'],
    ].map((keys) => knock({ cookie, keys }).kind),
  ).toEqual(['pass', 'redirect']);
});

test('a visit is renewed while it is active, up to a fixed end, and a late form still passes', () => {
  let cookie = admitted();
  expect(knock({ cookie, now: MINUTE })).toEqual({ kind: 'pass', cookie: undefined });
  expect(knock({ cookie, now: 20 * MINUTE }).kind).toBe('redirect');
  const posted = knock({ cookie, now: 29 * MINUTE, method: 'POST' });
  expect(knock({ cookie: posted.cookie, now: 29 * MINUTE }).kind).toBe('pass');
  expect(knock({ cookie, now: 30 * MINUTE, method: 'POST' }).kind).toBe('refuse');
  let minute = 0;
  for (let verdict = { kind: 'pass' }; verdict.kind === 'pass'; cookie = verdict.cookie ?? cookie)
    verdict = knock({ cookie, now: ++minute * MINUTE });
  expect(minute).toBe(120);
});

test.each([
  { method: 'POST' },
  { accept: 'application/json' },
  { 'sec-fetch-dest': 'iframe', accept: 'text/html' },
  { 'user-agent': 'Mozilla/5.0 (compatible; Googlebot/2.1)', accept: 'text/html' },
])('what is no page load gets the address of the queue, and no redirect: %o', (request) => {
  expect(knock(request)).toMatchObject({
    kind: 'refuse',
    text: expect.stringContaining('https://flash.example/s/launch'),
  });
});

test('everyone passes outside the hours, and when the queue is open to all', () => {
  const verdicts = [{ now: -1 }, { now: 1000 * MINUTE }, { rules: { isOpenToAll: true } }].map(knock);
  expect(verdicts.map(({ kind }) => kind)).toEqual(['pass', 'pass', 'pass']);
});

test('a path is open only if no server could read it as another', () => {
  const isOpen = (uri) => isOpenPath(['/open', '/?wc-api=pay'], uri);
  expect(['/open', '/open/', '/open/a?b=../c', '/?wc-api=pay'].filter((uri) => !isOpen(uri))).toEqual([]);
  const tricks = [
    '/opened',
    '/open/../shop',
    '/open/%2E%2e/shop',
    '/open/..;/shop',
    '/open\\..\\shop',
    '/open%2f..%2fshop',
  ];
  expect([...tricks, '/open/%252e%252e/shop', '//open', '/shop?/open', '/?wc-api=pay&p=1', '/'].filter(isOpen)).toEqual(
    [],
  );
});

test('nobody is sent to a foreign address', () => {
  expect(knock({ host: 'evil.example' }).kind).toBe('refuse');
  expect(knock({ host: 'example' }).kind).toBe('refuse');
  expect(knock({ uri: '@evil.example/' }).location).toContain(`to=${encodeURIComponent('https://shop.example/')}&`);
  const foreign = [
    'https://shop.example.evil.example/',
    'https://shop.example@evil.example/',
    '//evil.example',
    'javascript:1',
  ];
  for (const address of [...foreign, 'blob:https://shop.example/1', 'http://shop.example/a', null])
    expect(ownAddress(RULES.origins, address)).toBe('https://shop.example/');
});
