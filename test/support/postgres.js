import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, chownSync, copyFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { accepts, freePort, launch, mustRun, tempFolder } from './processes.js';

const HOME = '/usr/lib/postgresql';
const install = 'apt-get install postgresql pgbouncer';
const PASSWORD = 'p@ss/word';

const program = (name) => join(HOME, existsSync(HOME) ? String(Math.max(...readdirSync(HOME))) : '15', 'bin', name);

/** PostgreSQL refuses to run as root. */
const idOfNobody = (flag) => Number(execFileSync('id', [flag, 'nobody']));
const account = process.getuid() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : {};

function handOver(path) {
  if (account.uid) chownSync(path, account.uid, account.gid);
  return path;
}

/** Runs statements on a connection of their own, and gives the last one's rows. */
export async function queryPostgres(url, ...statements) {
  const client = new pg.Client({ connectionString: url });
  await client.on('error', () => {}).connect();
  try {
    let rows;
    for (const statement of statements) ({ rows } = await client.query(statement));
    return rows;
  } finally {
    await client.end();
  }
}

/**
 * One server with its default durability, whose accounts need a password. With `tls` they also need TLS.
 * With `replicaOf` it is a streaming standby of that server.
 */
export async function startPostgres({ tls, replicaOf } = {}) {
  const [port, folder] = [await freePort(), handOver(tempFolder('postgres'))];
  const data = join(folder, 'data');
  const options = {
    ...account,
    install,
    cwd: folder,
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', PGPASSWORD: PASSWORD },
  };
  if (replicaOf) {
    await mustRun(program('pg_basebackup'), ['-d', replicaOf.url, '-D', data, '-R', '--checkpoint=fast'], options);
  } else {
    await mustRun(program('initdb'), ['-D', data, '-U', 'postgres', '--no-sync'], options);
    const rules = [
      'host all,replication postgres 127.0.0.1/32 trust',
      `${tls ? 'hostssl' : 'host'} all all 127.0.0.1/32 scram-sha-256`,
    ];
    writeFileSync(join(data, 'pg_hba.conf'), rules.join('\n'));
  }
  if (tls) {
    for (const [source, name] of [
      [tls.cert, 'server.crt'],
      [tls.key, 'server.key'],
    ]) {
      copyFileSync(source, join(data, name));
      chmodSync(handOver(join(data, name)), 0o600);
    }
  }
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    `unix_socket_directories=${folder}`,
    `ssl=${Boolean(tls)}`,
  ];
  const server = { port, url: `postgres://postgres@127.0.0.1:${port}/postgres` };
  server.query = (...statements) => queryPostgres(server.url, ...statements);
  server.start = async () => {
    server.process = launch(
      program('postgres'),
      ['-D', data, ...settings.flatMap((setting) => ['-c', setting])],
      options,
    );
    await server.process.ready(() => server.query('SELECT 1'), 60_000);
    return server;
  };
  // This is as abrupt as a kill, and it also ends the server's other processes.
  server.stop = () => server.process.stop('SIGQUIT');
  server.newDatabase = async (name = `test_${randomUUID().slice(0, 8)}`) => {
    await server.query(`CREATE USER ${name} PASSWORD '${PASSWORD}'`, `CREATE DATABASE ${name} OWNER ${name}`);
    return `postgres://${name}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
  };
  server.runFile = (url, file) =>
    mustRun(program('psql'), ['-d', url, '-v', 'ON_ERROR_STOP=1', '-q', '-f', file], { install });
  server.dump = async (url) => {
    const file = join(tempFolder('dump'), 'dump.sql');
    await mustRun(program('pg_dump'), ['-d', url, '--clean', '-f', file], { install });
    return () => server.runFile(url, file);
  };
  return server.start();
}

/** PgBouncer in transaction mode in front of one database. */
export async function startPgBouncer(databaseUrl) {
  const [url, port, folder] = [new URL(databaseUrl), await freePort(), handOver(tempFolder('pgbouncer'))];
  writeFileSync(join(folder, 'users'), `"${url.username}" "${PASSWORD}"`);
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 4
`,
  );
  const child = await launch('/usr/sbin/pgbouncer', ['pgbouncer.ini'], { ...account, install, cwd: folder }).ready(() =>
    accepts(port),
  );
  url.port = port;
  return { url: url.href, stop: () => child.stop() };
}
