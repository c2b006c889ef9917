import { defineConfig } from 'vitest/config';

const project = (name, include, options = {}) => ({
  test: {
    name,
    include: include.map((folder) => `test/${folder}/*.test.ts`),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000, interval: 50 } },
    ...options,
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [project('embedded', ['unit', 'ledger', 'behaviour', 'embedded'])],
  },
});
