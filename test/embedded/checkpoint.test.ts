import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openAppDatabase } from '../../src/app/database.ts';
import { databaseFile } from '../../src/platform/sql/sqlite/data-folder.ts';
import { tempFolder } from '../support/processes.js';

const MEGABYTE = 2 ** 20;

test('a long write-ahead log is copied into the database, and then starts afresh', async () => {
  const dataDir = tempFolder('data');
  const { main, bulk, jobs, close } = openAppDatabase({ dataDir });
  const checkpoint = jobs[0].run;
  const megabytesOf = (suffix) => Math.floor(statSync(databaseFile(dataDir) + suffix).size / MEGABYTE);
  const write = async (upload, megabytes) => {
    for (let part = 0; part < megabytes; part++) await main.admission.writeListPart(upload, part, 'x'.repeat(MEGABYTE));
  };
  await main.format.migrate();

  await write('first', 5);
  await checkpoint();
  expect(megabytesOf('')).toBe(0);

  await write('second', 60);
  await checkpoint();
  expect(megabytesOf('')).toBe(65);

  const logMegabytes = megabytesOf('-wal');
  await write('third', 5);
  expect(megabytesOf('-wal')).toBe(logMegabytes);
  expect(await bulk.admission.readListPart('third', 4, -1)).toHaveLength(MEGABYTE);
  await close();
});
