import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { expectFixtureOpened } from '../support/fixture.js';
import { forThisTest, use } from '../support/profile.js';
import { query, startSql } from '../support/sql.js';

const sql = await use(startSql());

test.each(readdirSync('test/fixtures'))('a MySQL dump in %s opens whole', async (format) => {
  const databaseUrl = await sql.newDatabase();
  await query(databaseUrl, readFileSync(`test/fixtures/${format}/mysql.sql`, 'utf8'));
  await expectFixtureOpened(await forThisTest(startCluster({ databaseUrl, apis: 1, workers: 1, guards: 'default' })));
});
