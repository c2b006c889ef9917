import { cpSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startEmbedded } from '../support/deployment.js';
import {
  expectFixtureOpened,
  expectOldRoomsOpened,
  expectRoomsOfFormat10Opened,
  OLD_ROOMS,
  ROOMS_OF_FORMAT_10,
} from '../support/fixture.js';
import { tempFolder } from '../support/processes.js';
import { forThisTest } from '../support/profile.js';

test.each(readdirSync('test/fixtures'))('a data folder in %s opens whole', async (format) => {
  const folder = tempFolder('fixture');
  cpSync(`test/fixtures/${format}/data`, folder, { recursive: true });
  const flashgate = await forThisTest(startEmbedded({ FLASHGATE_DATA_DIR: folder }, { guards: 'default' }));
  await expectFixtureOpened(flashgate);
  expect(await flashgate.handleOf('fixture-room').placeOf('ann')).toMatchObject({ state: 'waiting' });
});

test('the rooms of a data folder in format 4 keep every place', async () => {
  const folder = tempFolder('fixture');
  cpSync(`${OLD_ROOMS}/data`, folder, { recursive: true });
  await expectOldRoomsOpened(await forThisTest(startEmbedded({ FLASHGATE_DATA_DIR: folder })), 'embedded');
});

test('the rooms of a data folder in format 10 go on, before their draw and with turns open', async () => {
  const folder = tempFolder('fixture');
  cpSync(`${ROOMS_OF_FORMAT_10}/data`, folder, { recursive: true });
  await expectRoomsOfFormat10Opened(await forThisTest(startEmbedded({ FLASHGATE_DATA_DIR: folder })));
});
