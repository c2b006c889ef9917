import { Command } from 'commander';
import { readConfig } from '../runtime/config.ts';

export const migrate = new Command('migrate')
  .description('bring the database to the present format')
  .action(async () => {
    const { openLedgers } = await import('../ledger/open.ts');
    const { FORMAT_VERSION } = await import('../ledger/migrate.ts');
    const ledgers = openLedgers(readConfig(process.env));
    await ledgers.migrate();
    await ledgers.close();
    console.log(`The database is at format ${FORMAT_VERSION}.`);
  });
