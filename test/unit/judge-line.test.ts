import { expect, test } from 'vitest';
import { judgeLine } from '../../src/rehearsal/judge-line.ts';

const wait = (rank, fields) => ({
  wants: { sku: 'M', quantity: 1 },
  rank,
  calledAt: null,
  waitedUntil: 90_000,
  longestDelayMs: 100,
  wasAway: false,
  ...fields,
});

test.each([
  ['was called first', { calledAt: 5000 }, true, '0 were passed although they kept the pace, and 0'],
  ['was called later', { calledAt: 20_000 }, false, '1 were passed although they kept the pace, and 0'],
  ['was never called', {}, false, '1 were passed although they kept the pace, and 0'],
  ['was taken for away', { calledAt: 5000, wasAway: true }, false, '1 were passed although'],
  ['was late', { longestDelayMs: 20_000 }, true, '0 were passed although they kept the pace, and 1'],
  ['had stopped waiting', { waitedUntil: 9000 }, true, '0 were passed'],
  ['wanted more', { wants: { sku: 'M', quantity: 2 } }, true, '0 were passed'],
  ['wanted another size', { wants: { sku: 'L', quantity: 1 } }, true, '0 were passed'],
])('a place before a winner %s', (_case, fields, kept, evidence) => {
  const waits = [wait({ place: 9 }, { calledAt: 10_000 }), wait({ ticket: 'z' }, fields)];
  expect(judgeLine({ waits, joins: 2, placesLost: 0 }, 2)).toMatchObject({
    kept,
    evidence: expect.stringContaining(evidence),
  });
});
