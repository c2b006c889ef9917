import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';

export const migrateCommand = new Command('migrate')
  .description('bring the database to the present format')
  .action(async () => {
    const { migrateDatabase, openAppDatabase } = await import('../app/database.ts');
    const { MIGRATIONS } = await import('../app/migrations/index.ts');
    const database = openAppDatabase(readConfig(process.env));
    await migrateDatabase(database);
    await database.close();
    console.log(`The database is at format ${MIGRATIONS.length}.`);
  });
