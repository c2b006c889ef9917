import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { behindRoles } from '../../src/staff/behind-roles.ts';
import { useFlashgate } from '../support/profile.js';
import { hire, newKey } from '../support/staff.js';

const flashgate = await useFlashgate();
const { paths } = (await flashgate.call('GET', '/openapi.json')).body;
const routes = Object.entries(paths)
  .filter(([path]) => /^\/(v1\/(admin|shop)|metrics)/.test(path))
  .flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { 'x-role': stated }]) => ({ method: method.toUpperCase(), path, stated })),
  );

/** A route belongs to the first role that names it. `…` is /v1/admin/sales/{sale}, `~` is /v1/admin, and `*` is anything. */
const ROUTES_BY_ROLE = {
  viewer: [
    'GET /metrics',
    'GET ~/(live|rules|mode|retention|block-list|sales|payment-providers|texts|series*|sites)',
    'GET …(|/live|/audit|/takings|/report*|/preview|/codes|/allow-list)',
  ],
  shop: ['* /v1/shop/*'],
  support: [
    'GET …/(orders*|parcels.csv|entry-groups)',
    '* …/(payments*|allow-list*|shipments.csv)',
    '* ~/(orders|unexplained-payments|block-list|messages|deliveries)*',
    'GET ~/(buyers*|dead-letters)',
    'POST ~/sites/{id}/staff-links',
  ],
  manager: [
    '* …*',
    '* ~/(rules|mode|dead-letters|simulated-buyers|payment-checks|pictures|actions|series*|sites*|shop-products*|texts/tests)',
  ],
  owner: ['* ~/(staff|keys|texts|storefront|retention|buyers|event-receivers)*'],
};
const rows = Object.entries(ROUTES_BY_ROLE).map(([role, patterns]) => ({
  role,
  patterns: patterns.map(
    (text) =>
      new RegExp(
        `^${text.replace('…', '~/sales/{sale}').replace('~', '/v1/admin').replace(/[.{}]/g, '\\$&').replaceAll('*', '.*')}$`,
      ),
  ),
}));
const rowOf = ({ method, path }) =>
  rows.findIndex(({ patterns }) => patterns.some((pattern) => pattern.test(`${method} ${path}`)));

function documented(role, route) {
  const own = rows.findIndex((row) => row.role === role);
  if (own < 0) return 401;
  return own === rowOf(route) || (role !== 'shop' && own > rowOf(route)) ? 'let in' : 403;
}

test('every route gives every role, a revoked key and none exactly what is meant for it', async () => {
  expect(routes.length).toBeGreaterThan(65);
  expect(routes.filter((route) => rows[rowOf(route)]?.role !== route.stated)).toEqual([]);

  const revoked = await newKey(flashgate, 'owner');
  expect((await flashgate.admin('DELETE', `/keys/${revoked.id}`)).status).toBe(200);
  const callers = [
    ['nobody', {}],
    ['revoked', { bearer: revoked.key }],
  ];
  for (const { role } of rows) {
    callers.push([role, { bearer: (await newKey(flashgate, role)).key }]);
    if (role === 'shop') continue;
    const { cookie } = await hire(flashgate, role, role);
    callers.push([role, { headers: { cookie, 'flashgate-console': '1' } }], ['cross-site', { headers: { cookie } }]);
  }

  const wrong = [];
  for (const route of routes) {
    // The unknown parameter stops each call after its role has been checked, so that nothing changes.
    const url = `${route.path.replace(/\{\w+\}/g, 'x')}?unknown=1`;
    for (const [role, credential] of callers) {
      const { status } = await flashgate.call(route.method, url, credential);
      const got = status === 400 ? 'let in' : status;
      if (got !== documented(role, route)) wrong.push(`${route.method} ${route.path} as ${role}: ${got}`);
    }
  }
  expect(wrong).toEqual([]);
});

test('a route that states no role stops the start', async () => {
  const api = Fastify();
  behindRoles(api, { tag: 'admin', keys: {} }, (admin) => admin.get('/v1/admin/new', () => ({})));
  await expect(api.ready()).rejects.toThrow('GET /v1/admin/new states the role that it needs');
});
