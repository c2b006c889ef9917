import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';
import { closeOnSignal } from './options.ts';

export const serve = new Command('serve').description('migrate the database, then serve').action(async () => {
  // The server is loaded only here, so that the other commands start without its dependencies.
  const { startApp } = await import('../app/start.ts');
  const starting = startApp(readConfig(process.env), process.env);
  // The handler is in place before the first request can be taken, so that no signal cuts one off.
  closeOnSignal(async () => (await starting).close());
  await starting;
});
