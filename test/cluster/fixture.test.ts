import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { startCluster } from '../support/deployment.js';
import { expectFixtureOpened } from '../support/fixture.js';
import { use } from '../support/profile.js';
import { query, startSql } from '../support/sql.js';

const databaseUrl = await (await use(startSql())).newDatabase();
await query(databaseUrl, readFileSync('test/fixtures/format-4/mysql.sql', 'utf8'));
const flashgate = await use(startCluster({ databaseUrl, apis: 1, workers: 1, guards: 'default' }));

test('a MySQL dump in format 4 opens whole', () => expectFixtureOpened(flashgate));
