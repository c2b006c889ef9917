import { expect, test } from 'vitest';
import { run } from '../support/processes.js';

const simulate = (...args) => run(process.execPath, ['test/simulator/main.js', ...args]);

test('a few nights keep every promise, and the same seed gives the same history twice', async () => {
  const [first, second] = [await simulate('--seeds', '1-3'), await simulate('--seeds', '3')];
  expect(first.output).toMatch(/^(Seed \d kept every promise\. History \w{16}( \w{16})+\.\n){3}$/);
  expect(first.output.endsWith(second.output) && second.output).toContain('Seed 3');
});
