// This is the entry of the threads that run queries on SQLite, whose driver and fsync would block the event loop.

import { serveSqliteQueries } from '../platform/sql/sqlite/database.ts';
import { QUERIES } from './queries.ts';

serveSqliteQueries(QUERIES);
