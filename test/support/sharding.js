import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from './deployment.js';
import { cli } from './flashgate.js';
import { launchJava } from './jvm.js';
import { freePort, tempFolder } from './processes.js';
import { query, startSql } from './sql.js';

/** A cluster whose SQL is ShardingSphere-Proxy, with the rules in deploy/, over two MariaDB databases. */
export async function startSharded(env, options) {
  const [sql, port, folder] = [await startSql(), await freePort(), tempFolder('proxy')];
  await sql.query(
    'CREATE DATABASE flashgate_0',
    'CREATE DATABASE flashgate_1',
    "CREATE USER proxy@localhost IDENTIFIED BY 'secret'",
    'GRANT ALL ON *.* TO proxy@localhost',
  );
  for (const name of ['server.yaml', 'config-flashgate.yaml']) {
    const text = readFileSync(new URL(`../../deploy/shardingsphere/${name}`, import.meta.url), 'utf8');
    const changed = text
      .replace(/CHANGE_HOST_\d/g, `127.0.0.1:${sql.port}`)
      .replaceAll('CHANGE_USER', 'proxy')
      .replace(/CHANGE_\w*PASSWORD/g, 'secret');
    writeFileSync(join(folder, name), changed);
  }
  const toConsole =
    '<appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%m%n</pattern></encoder></appender>';
  writeFileSync(
    join(folder, 'logback.xml'),
    `<configuration>${toConsole}<root level="WARN"><appender-ref ref="out"/></root></configuration>`,
  );
  const databaseUrl = `mysql://flashgate:secret@127.0.0.1:${port}/flashgate`;
  const proxy = launchJava('shardingsphere', ['org.apache.shardingsphere.proxy.Bootstrap', String(port), folder], {
    before: [folder],
  });
  await proxy.ready(() => query(databaseUrl, 'SELECT 1'), 120_000);
  const migrated = await cli(['migrate'], { FLASHGATE_DATABASE_URL: databaseUrl });
  if (migrated.code !== 0) throw new Error(`${migrated.output}\n${proxy.output.slice(-3000)}`);
  const cluster = await startCluster({ env: { FLASHGATE_MIGRATE: 'false', ...env }, databaseUrl, ...options });
  return { ...cluster, sql, proxy, stop: () => Promise.all([cluster.stop(), proxy.stop(), sql.stop()]) };
}
