import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { readConfig } from '../runtime/config.ts';
import { messageOf, SetupError } from '../runtime/errors.ts';

export const backup = new Command('backup')
  .description('copy the embedded database to a file; safe while selling')
  .argument('<file>', 'the copy to write; restore it as flashgate.db in an empty data folder')
  .action(async (target: string) => {
    const { backUp, databaseFile } = await import('../ledger/sqlite.ts');
    const source = databaseFile(readConfig(process.env).dataDir);
    if (!existsSync(source))
      throw new SetupError(`There is no ${source}. Set FLASHGATE_DATA_DIR; back MySQL up with its own tools.`);
    if (existsSync(target)) throw new SetupError(`${target} exists already. Choose another name.`);
    try {
      backUp(source, target);
    } catch (error) {
      throw new SetupError(`${target} could not be written: ${messageOf(error)}`);
    }
    console.log(`Wrote ${target}. Keep secrets.json from the data folder too.`);
  });
