import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';
import { closeOnSignal } from './options.ts';

export const serve = new Command('serve').description('migrate the database, then serve').action(async () => {
  // Loaded here, so that the other commands start without the server's dependencies.
  const { startApp } = await import('../app/start.ts');
  const starting = startApp(readConfig(process.env), process.env);
  // Before the first request can be taken, so that no signal cuts one off.
  closeOnSignal(async () => (await starting).close());
  await starting;
});
