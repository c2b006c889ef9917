import { Command } from 'commander';
import { readConfig } from '../platform/config.ts';
import { SetupError } from '../platform/errors.ts';

export const rebuild = new Command('rebuild')
  .description("drop a sale's gate in Redis and mirror it afresh from SQL; needs the cluster's settings")
  .argument('<sale>', "the sale's id")
  .action(async (saleId: string) => {
    const config = readConfig(process.env);
    if (!config.redisUrl)
      throw new SetupError('Set FLASHGATE_REDIS_URL and FLASHGATE_DATABASE_URL: only a cluster has a gate.');
    const { rebuildGate } = await import('../app/rebuild-gate.ts');
    await rebuildGate(config, config.redisUrl, saleId);
    console.log(`Rebuilt the gate of ${saleId}.`);
  });
