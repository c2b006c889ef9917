import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startEmbedded } from '../support/deployment.js';
import { expectFixtureOpened } from '../support/fixture.js';
import { tempFolder } from '../support/processes.js';
import { use } from '../support/profile.js';

const folder = tempFolder('fixture');
cpSync('test/fixtures/format-4/data', folder, { recursive: true });
const flashgate = await use(startEmbedded({ FLASHGATE_DATA_DIR: folder }, { guards: 'default' }));

test('a data folder in format 4 opens whole', async () => {
  await expectFixtureOpened(flashgate);
  expect(await flashgate.handleOf('fixture-room').placeOf('ann')).toMatchObject({ state: 'waiting' });
});
