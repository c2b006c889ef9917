import { randomUUID } from 'node:crypto';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { queryPostgres, startPostgres } from './postgres.js';
import { cached, freePort, launch, mustRun, tempFolder } from './processes.js';

const MYSQL_HOME = cached('mysql');
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

const ENGINES = {
  mariadb: {
    install: 'apt-get install mariadb-server',
    initialise: ['mariadb-install-db', '--auth-root-authentication-method=normal', '--skip-test-db'],
    serve: ['mariadbd'],
  },
  mysql: {
    install: 'micromamba create -y -p .cache/mysql -c conda-forge mysql-server',
    initialise: [`${MYSQL_HOME}/bin/mysqld`, '--initialize-insecure'],
    serve: [`${MYSQL_HOME}/bin/mysqld`, '--mysqlx=OFF'],
  },
};

/** Runs statements on a connection of their own, and gives the last one's rows. */
export async function query(url, ...statements) {
  if (url.startsWith('postgres')) return queryPostgres(url, ...statements);
  const connection = await createConnection({ uri: url, multipleStatements: true, allowPublicKeyRetrieval: true });
  try {
    let rows;
    for (const statement of statements) [rows] = await connection.query(statement);
    return rows;
  } finally {
    connection.destroy();
  }
}

/** One SQL server with its default durability, which keeps its port and folder over restarts. */
export async function startSql(engine = process.env.TEST_ENGINE ?? 'mariadb', flags = []) {
  if (engine === 'postgres') return startPostgres();
  const { install, initialise, serve } = ENGINES[engine];
  const [port, folder] = [await freePort(), tempFolder(engine)];
  const common = [
    '--no-defaults',
    `--datadir=${join(folder, 'data')}`,
    `--user=${userInfo().username}`,
    `--tmpdir=${folder}`,
  ];
  await mustRun(initialise[0], [...common, ...initialise.slice(1)], { install, env });
  const address = [`--port=${port}`, '--bind-address=127.0.0.1', `--socket=${join(folder, 'socket')}`];
  const server = { port, url: `mysql://root@127.0.0.1:${port}` };
  server.query = (...statements) => query(server.url, ...statements);
  server.start = async () => {
    server.process = launch(serve[0], [...common, ...serve.slice(1), ...address, ...flags], { install, env });
    await server.process.ready(() => server.query('SELECT 1'), 60_000);
    return server;
  };
  server.stop = () => server.process.stop();
  /** Gives the URL of a new, empty database, for an account with a password and rights to that database alone. */
  server.newDatabase = async (name = `test_${randomUUID().slice(0, 8)}`) => {
    await server.query(
      `CREATE DATABASE ${name}`,
      `CREATE USER ${name}@localhost IDENTIFIED BY 'p@ss/word'`,
      `GRANT ALL ON ${name}.* TO ${name}@localhost`,
    );
    return `mysql://${name}:p%40ss%2Fword@127.0.0.1:${port}/${name}`;
  };
  /** Dumps a database with the engine's own tool, and gives a function that restores it in place. */
  server.dump = async (databaseUrl) => {
    const file = join(tempFolder('dump'), 'dump.sql');
    const target = [
      '--no-defaults',
      '-h',
      '127.0.0.1',
      `--port=${port}`,
      '-u',
      'root',
      new URL(databaseUrl).pathname.slice(1),
    ];
    await mustRun('mariadb-dump', [...target, '--single-transaction', `--result-file=${file}`], { install });
    return () => mustRun('mariadb', [...target, '-e', `source ${file}`], { install });
  };
  return server.start();
}
