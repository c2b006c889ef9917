import { setTimeout } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Logger, ProcessContext, RequestContextService, TransactionalConnection } from '@vendure/core';
import { MoreThan, Not } from 'typeorm';
import { FlashSale, FlashWin } from './entities.ts';
import { LOG } from './flashgate.ts';
import { Reports } from './reports.ts';
import { Sales } from './sales.ts';

const EVERY_MS = 1000;
const WARN_EVERY_MS = 60_000;
const MAX_QUEUED_AT_ONCE = 1000;

/** Works from what is stored, so it catches up by itself after either side has been down. Any number may run. */
@Injectable()
export class Watcher {
  private readonly stopping = new AbortController();
  private watching: Promise<void> | undefined;
  private warnedAt = 0;

  constructor(
    @Inject(Sales) private readonly sales: Sales,
    @Inject(Reports) private readonly reports: Reports,
    @Inject(TransactionalConnection) private readonly connection: TransactionalConnection,
    @Inject(RequestContextService) private readonly contexts: RequestContextService,
    @Inject(ProcessContext) private readonly process: ProcessContext,
  ) {}

  onApplicationBootstrap(): void {
    if (this.process.isServer) this.watching = this.watch();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.watching;
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    while (await setTimeout(EVERY_MS, true, { signal }).catch(() => false))
      await this.look().catch((error) => this.warn(error));
  }

  private async look(): Promise<void> {
    const sales = this.connection.rawConnection.getRepository(FlashSale);
    const contextOf = ({ channelToken }: FlashSale) =>
      this.contexts.create({ apiType: 'admin', channelOrToken: channelToken });
    const wins = await this.connection.rawConnection
      .getRepository(FlashWin)
      .find({ where: { unreported: MoreThan(0) }, take: MAX_QUEUED_AT_ONCE });
    const unreported = [];
    for (const code of new Set(wins.map(({ saleCode }) => saleCode))) {
      const ctx = await contextOf(await sales.findOneByOrFail({ code }));
      unreported.push(...wins.filter(({ saleCode }) => saleCode === code).map((win) => ({ ctx, win })));
    }
    await this.reports.queueAll(unreported);
    for (const sale of await sales.findBy({ stage: Not('finished') })) {
      await this.sales.follow(await contextOf(sale), sale).catch((error) => this.warn(error));
    }
  }

  private warn({ message }: Error): void {
    if (Date.now() - this.warnedAt < WARN_EVERY_MS) return;
    this.warnedAt = Date.now();
    Logger.warn(`The sales cannot be followed just now: ${message}`, LOG);
  }
}
