// This is the entry of the thread that talks to MySQL, MariaDB or PostgreSQL.
import { serveServerQueries } from '../platform/sql/server-thread.ts';
import { QUERIES } from './queries.ts';

serveServerQueries(QUERIES);
