import { readFileSync } from 'node:fs';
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

const rows = [...readFileSync('docs/team.md', 'utf8').matchAll(/^\| `(\w+)` +\|[^|]+\|(.+)\|$/gm)].map(
  ([, role, cell]) => ({
    role,
    patterns: [...cell.matchAll(/`(.+?)`/g)].map(
      ([, text]) =>
        new RegExp(`^${text.replace('…', '/v1/admin/sales').replace(/[.{}]/g, '\\$&').replaceAll('*', '.*')}$`),
    ),
  }),
);
const rowOf = ({ method, path }) =>
  rows.findIndex(({ patterns }) => patterns.some((pattern) => pattern.test(`${method} ${path}`)));

function documented(role, route) {
  const own = rows.findIndex((row) => row.role === role);
  if (own < 0) return 401;
  return own === rowOf(route) || (role !== 'shop' && own > rowOf(route)) ? 'let in' : 403;
}

test("every route gives every role, a revoked key and none exactly what the docs' table says", async () => {
  expect(rows.map(({ role }) => role)).toEqual(['viewer', 'shop', 'support', 'manager', 'owner']);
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
