import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openLedgers } from '../../src/ledger/open.ts';
import { databaseFile } from '../../src/ledger/sqlite.ts';
import { tempFolder } from '../support/processes.js';

const MEGABYTE = 2 ** 20;

test('a long write-ahead log is copied into the database, and then starts afresh', async () => {
  const dataDir = tempFolder('data');
  const { ledger, bulk, migrate, checkpoint, close } = openLedgers({ dataDir });
  const megabytesOf = (suffix) => Math.floor(statSync(databaseFile(dataDir) + suffix).size / MEGABYTE);
  const write = async (upload, megabytes) => {
    for (let part = 0; part < megabytes; part++) await ledger.writeListPart(upload, part, 'x'.repeat(MEGABYTE));
  };
  await migrate();

  await write('first', 5);
  await checkpoint();
  expect(megabytesOf('')).toBe(0);

  await write('second', 60);
  await checkpoint();
  expect(megabytesOf('')).toBe(65);

  const logMegabytes = megabytesOf('-wal');
  await write('third', 5);
  expect(megabytesOf('-wal')).toBe(logMegabytes);
  expect(await bulk.readListPart('third', 4, -1)).toHaveLength(MEGABYTE);
  await close();
});
