import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { KEYS, seededRandom, tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';
import { siteDocument } from '../support/sites.js';

const SEED = 20_261_226;
const flashgate = await useFlashgate();
const sale = await flashgate.createSale({ entry: 'pass' });
const { pass } = (await sale.pass('ann')).body;
const order = await sale.win('ann', { bearer: pass });
await flashgate.pay(order);

const document = (await flashgate.call('GET', '/openapi.json')).body;
const { paths } = document;
const routes = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);
const CREDENTIALS = {
  buyerToken: tokenOf('ann'),
  pass,
  shopKey: KEYS.FLASHGATE_SHOP_KEY,
  adminKey: KEYS.FLASHGATE_ADMIN_KEY,
};
const REAL = {
  sale: sale.id,
  sku: 'phone',
  id: order.id,
  buyer: 'ann',
  file: 'none.js',
  receiver: 'broker',
  token: 'none',
  provider: 'stripe',
  name: `${'0'.repeat(32)}-large.jpg`,
  initial: 'A',
  slot: 'none',
};
/** These routes check their body before the buyer's token. */
const VALID_BODIES = {
  'POST /v1/sales/{sale}/orders': { lines: [{ sku: 'phone' }] },
  'POST /v1/orders/{id}/payments': { provider: 'stripe' },
};
/** Mail programs and payment providers decide for themselves what they send. */
const isCalledByOthers = (tags) => tags.includes('links') || tags.includes('providers');
const kindsOf = ({ security = [] }) => security.flatMap(Object.keys);

test('every route that is not public refuses each wrong kind of credential', async () => {
  const open = routes.filter((route) => kindsOf(route).length === 0).map(({ path }) => path);
  expect(open.filter((path) => /^\/(v1\/(admin|shop|orders)|metrics)/.test(path))).toEqual([]);
  const room = await flashgate.createSale({ entry: 'room' });
  const strangers = {
    none: undefined,
    buyerSecret: KEYS.FLASHGATE_BUYER_SECRET,
    secret: KEYS.FLASHGATE_SECRET,
    ...CREDENTIALS,
  };
  const letIn = [];
  await flashgate.admin('PUT', '/sites/site', siteDocument(['https://shop.example']));
  await flashgate.agreeOn('/sales/site');
  for (const route of routes.filter((route) => kindsOf(route).length > 0)) {
    const saleId = route.path.startsWith('/v1/sites/') ? 'site' : room.id;
    const url = route.path.replace(/\{(\w+)\}/g, (_text, name) => (name === 'sale' ? saleId : REAL[name]));
    for (const [kind, bearer] of Object.entries(strangers).filter(([kind]) => !kindsOf(route).includes(kind))) {
      const json = VALID_BODIES[`${route.method} ${route.path}`];
      const { status } = await flashgate.call(route.method, url, { bearer, json, headers: { 'idempotency-key': 'k' } });
      if (status !== 401) letIn.push(`${route.method} ${route.path} with ${kind}: ${status}`);
    }
  }
  expect([routes.length > 45, letIn]).toEqual([true, []]);
});

test('the OpenAPI document is valid, and every operation has an id of its own', async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(new Set(routes.map(({ operationId }) => operationId).filter(Boolean)).size).toBe(routes.length);
});

test('every route that changes something refuses an unknown field by name, in the body and in the query', async () => {
  const ignoring = [];
  for (const route of routes.filter(({ method, tags }) => method !== 'GET' && !isCalledByOthers(tags))) {
    const path = route.path
      .replace('staff/{id}', `staff/${'0'.repeat(24)}`)
      .replace(/\{(\w+)\}/g, (_text, name) => REAL[name]);
    const takesFile = route.parameters?.some(({ name }) => name === 'charset') || path.endsWith('/pictures');
    const requests = [
      ['', { surprise: 1 }],
      ['?surprise=1', {}],
    ].slice(takesFile ? 1 : 0);
    for (const [query, json] of requests) {
      const headers = { 'idempotency-key': 'k', 'content-length': JSON.stringify(json).length };
      const { body } = await flashgate.call(route.method, path + query, {
        bearer: CREDENTIALS[kindsOf(route)[0]],
        headers,
        json,
      });
      // A route may first complain of the fields that the body lacks.
      if (!/^surprise is not a known field|is required/.test(body.detail))
        ignoring.push(`${route.method} ${route.path}${query}`);
    }
  }
  expect(ignoring).toEqual([]);
});

const SEGMENTS = [
  '%00',
  '%ff',
  '%',
  '%2e%2e%2f',
  "'%20OR%201=1",
  '__proto__',
  'x'.repeat(3000),
  '%F0%9F%98%80',
  '-1',
  `${sale.id}.${'A'.repeat(28)}`,
];
const VALUES = [null, true, -1, 1.5, 1e21, '', '\0', '\ud800', 'x'.repeat(3000), [], [[]], {}, { length: 1e9 }];
const BODIES = [
  '{',
  '[',
  'null',
  '1',
  '"a"',
  '\ufeff',
  '{"__proto__":1}',
  '['.repeat(2000) + ']'.repeat(2000),
  'x'.repeat(5000),
  Buffer.from([255, 254, 0]),
];

test(`generated bad requests get no 500 and change no count (seed ${SEED})`, async () => {
  const random = seededRandom(SEED);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const [before, faults] = [await sale.counts(), []];
  for (const route of routes) {
    const fields = Object.keys(route.requestBody?.content['application/json']?.schema.properties ?? {});
    const queries = (route.parameters ?? []).filter((parameter) => parameter.in === 'query').map(({ name }) => name);
    for (let round = 0; round < 20; round++) {
      // With no body to get wrong, a real id would make it a good request.
      const mayBeReal = route.method === 'GET' || fields.length > 0 || route.path.endsWith('.csv');
      const path = route.path.replace(/\{(\w+)\}/g, (_text, name) =>
        mayBeReal && random() < 0.7 ? REAL[name] : pick(SEGMENTS),
      );
      const query =
        queries.length > 0 && random() < 0.7 ? `?${pick(queries)}=${pick(SEGMENTS)}&${pick(queries)}=1` : '';
      const json = JSON.stringify(Object.fromEntries(fields.map((field) => [field, pick(VALUES)])));
      const body = route.method === 'GET' ? undefined : fields.length > 0 && random() < 0.6 ? json : pick(BODIES);
      const headers = {
        'content-type': pick(['application/json', 'text/csv', 'text/csv; charset=x', ';']),
        'idempotency-key': pick(['k', '', 'x'.repeat(200)]),
        'flashgate-challenge': pick(['', 'e30=', '%']),
        'flashgate-operator': pick(['%', '%ff', 'x'.repeat(500)]),
        ...(body && { 'content-length': Buffer.byteLength(body) }),
      };
      const { status, text } = await flashgate.call(route.method, path + query, {
        bearer: CREDENTIALS[kindsOf(route)[0]],
        headers,
        body,
      });
      if (status >= 500) faults.push(`${route.method} ${path.slice(0, 80)}${query.slice(0, 40)}: ${text}`);
    }
  }
  expect(faults).toEqual([]);
  expect(await sale.counts()).toEqual(before);
});
