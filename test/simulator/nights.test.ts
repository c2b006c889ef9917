import { expect, test } from 'vitest';
import { run } from '../support/processes.js';
import { CONTROLS } from './controls.js';

const simulate = (...args) => run(process.execPath, ['test/simulator/main.js', ...args]);

test('a few nights keep every promise, and the same seed gives the same history twice', async () => {
  const [first, second] = [await simulate('--seeds', '1-5'), await simulate('--seeds', '5')];
  expect(first.output).toMatch(/^(Seed \d kept every promise\. History \w{16}( \w{16})+\.\n){5}$/);
  expect(first.output.endsWith(second.output) && second.output).toContain('Seed 5');
});

test.each(Object.entries(CONTROLS))('control: the fault "%s" is found', async (name, { night = 'sales', finds }) => {
  const { code, output } = await simulate('--seeds', '1-100', '--only', night, '--control', name);
  expect([code, output]).toEqual([1, expect.stringMatching(new RegExp(`failed: .*(${finds})`))]);
});
