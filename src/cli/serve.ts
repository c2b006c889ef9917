import cluster from 'node:cluster';
import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';
import { SetupError } from '../platform/errors.ts';
import { closeOnSignal, wholeNumber } from './options.ts';

export const serve = new Command('serve')
  .description('migrate the database, then serve')
  .option('--processes <count>', 'in a cluster, run this many processes on the one port', wholeNumber(1, 256), 1)
  .action(async ({ processes }: { processes: number }) => {
    const config = readConfig(process.env);
    if (processes > 1 && !config.redisUrl) {
      throw new SetupError(
        '--processes needs FLASHGATE_REDIS_URL and FLASHGATE_DATABASE_URL, through which the processes work together.',
      );
    }
    // The server is loaded only here, so that the other commands start without its dependencies.
    const [{ serveAsChild, supervise }, { createLog }] = await Promise.all([
      import('./processes.ts'),
      import('../platform/log.ts'),
    ]);
    if (processes > 1 && cluster.isPrimary) return supervise(processes, createLog(config.logLevel));

    const { startApp } = await import('../app/start.ts');
    if (processes > 1) return serveAsChild((allMetrics) => startApp(config, process.env, { allMetrics }));
    const starting = startApp(config, process.env);
    // The handler is in place before the first request can be taken, so that no signal cuts one off.
    closeOnSignal(async () => (await starting).close());
    await starting;
  });
