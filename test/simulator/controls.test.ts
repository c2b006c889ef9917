import { expect, test } from 'vitest';
import { run } from '../support/processes.js';
import { CONTROLS } from './controls.js';

test.each(Object.entries(CONTROLS))('control: the fault "%s" is found', async (name, { night = 'sales', finds }) => {
  const args = ['test/simulator/main.js', '--seeds', '1-100', '--only', night, '--control', name];
  const { code, output } = await run(process.execPath, args);
  expect([code, output]).toEqual([1, expect.stringMatching(new RegExp(`failed: .*(${finds})`))]);
});
