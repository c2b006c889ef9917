import { expect, test } from 'vitest';
import { findGroups, networkOf } from '../../src/line/groups.ts';

const groupsOf = (entries) =>
  findGroups(async function* () {
    yield entries.map((entry) => ({
      state: 'waiting',
      buyer: 'buyer',
      contact: null,
      network: null,
      joinedAt: null,
      ...entry,
    }));
  });
const many = (count, make) => Array.from({ length: count }, (_entry, index) => make(index));

test('a burst stands out from steady entries, and a catch-all domain from a big provider', async () => {
  const steady = many(600, (index) => ({ joinedAt: 1000 + index * 500, contact: `en ${100_000 + index}@qq.com` }));
  const burst = many(40, (index) => ({ joinedAt: 900_000 + index }));
  const catchAll = many(6, (index) => ({ contact: `en ${'abcdef'[index]}@mine.test` }));
  expect(await groupsOf([...steady, ...burst, ...catchAll])).toMatchObject([
    { kind: 'burst', key: '1970-01-01T00:15:00.000Z', entries: 40 },
    { kind: 'mailbox', key: '*@mine.test', entries: 6 },
  ]);
});

test('a range is a /24 or a /48', () => {
  expect(['203.0.113.9', '2001:db8:5:7::/64', 'sale/12'].map(networkOf)).toEqual([
    '203.0.113.0/24',
    '2001:db8:5::/48',
    null,
  ]);
});
