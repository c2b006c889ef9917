import { Command } from 'commander';
import { readConfig } from '../runtime/config.ts';

export const migrate = new Command('migrate')
  .description('bring the database to the present format')
  .action(async () => {
    const [{ openLedger }, { FORMAT_VERSION }] = await Promise.all([
      import('../app.ts'),
      import('../ledger/migrate.ts'),
    ]);
    const ledger = openLedger(readConfig(process.env));
    await ledger.migrate();
    await ledger.close();
    console.log(`The database is at format ${FORMAT_VERSION}.`);
  });
