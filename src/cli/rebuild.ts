import { Command } from 'commander';
import { readConfig } from '../runtime/config.ts';
import { SetupError } from '../runtime/errors.ts';
import { createLog } from '../runtime/log.ts';
import { Meters } from '../runtime/meters.ts';
import { Timeline } from '../runtime/timeline.ts';

export const rebuild = new Command('rebuild')
  .description("drop a sale's gate in Redis and mirror it afresh from SQL; needs the cluster's settings")
  .argument('<sale>', "the sale's id")
  .action(async (saleId: string) => {
    const config = readConfig(process.env);
    if (!config.redisUrl)
      throw new SetupError('Set FLASHGATE_REDIS_URL and FLASHGATE_DATABASE_URL: only a cluster has a gate.');
    const { openLedgers } = await import('../ledger/open.ts');
    const { clusterProfile } = await import('../profiles/cluster.ts');
    const ledgers = openLedgers(config);
    const sale = await ledgers.ledger.readSale(saleId);
    if (!sale) throw new SetupError(`There is no sale "${saleId}".`);
    const timeline = new Timeline();
    timeline.follow((await ledgers.ledger.readDeployment()).timeline);
    const profile = await clusterProfile(config.redisUrl, {
      config,
      ledgers,
      timeline,
      clock: Date.now,
      log: createLog('error'),
      meters: new Meters(),
    });
    await profile.gate?.drop(sale.id);
    await profile.desk.preheat(sale);
    await profile.close();
    await ledgers.close();
    console.log(`Rebuilt the gate of ${sale.id}.`);
  });
