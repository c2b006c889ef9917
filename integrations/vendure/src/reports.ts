import { Inject, Injectable } from '@nestjs/common';
import {
  type JobQueue,
  JobQueueService,
  OrderService,
  RequestContext,
  type SerializedRequestContext,
  TransactionalConnection,
} from '@vendure/core';
import { FlashWin } from './entities.ts';
import { Flashgate, isRefused } from './flashgate.ts';

/** A job that is lost or has failed is queued again this much later, for as long as its order is unreported. */
const QUEUE_AGAIN_AFTER_MS = 10_000;

/** Tells Flashgate what has become of orders. A job sends an order's whole state, so repeats and their order do not matter. */
@Injectable()
export class Reports {
  private queue: JobQueue<{ ctx: SerializedRequestContext; flashgateOrderId: string }>;
  private queuedAt = new Map<string, number>();

  constructor(
    @Inject(Flashgate) private readonly flashgate: Flashgate,
    @Inject(TransactionalConnection) private readonly connection: TransactionalConnection,
    @Inject(JobQueueService) private readonly jobs: JobQueueService,
    @Inject(OrderService) private readonly orders: OrderService,
  ) {}

  async onModuleInit(): Promise<void> {
    this.queue = await this.jobs.createQueue({
      name: 'flashgate-reports',
      process: ({ data }) => this.report(RequestContext.deserialize(data.ctx), data.flashgateOrderId),
    });
  }

  async queueAll(unreported: { ctx: RequestContext; win: FlashWin }[]): Promise<void> {
    const before = this.queuedAt;
    this.queuedAt = new Map();
    for (const { ctx, win } of unreported) {
      const change = `${win.flashgateOrderId} ${win.updatedAt.getTime()} ${win.unreported}`;
      const isDue = Date.now() - (before.get(change) ?? 0) >= QUEUE_AGAIN_AFTER_MS;
      this.queuedAt.set(change, isDue ? Date.now() : (before.get(change) ?? 0));
      if (isDue) await this.queue.add({ ctx: ctx.serialize(), flashgateOrderId: win.flashgateOrderId });
    }
  }

  private async report(ctx: RequestContext, id: string): Promise<void> {
    const { shop } = this.flashgate;
    const wins = this.connection.getRepository(ctx, FlashWin);
    const { orderId, unreported, lines } = await wins.findOneByOrFail({ flashgateOrderId: id });
    const order = await this.orders.findOne(ctx, orderId, ['lines', 'payments', 'payments.refunds']);
    if (!order || unreported === 0) return;
    // This refusal means that Flashgate has ended the order in its own way, and a repeat would get the same.
    const unlessEnded = (error: unknown) => (isRefused(error, 'wrong_state') ? undefined : Promise.reject(error));
    const total = lines.reduce((sum, { quantity, priceWithTax }) => sum + quantity * priceWithTax, 0);
    const isCancelled = order.state === 'Cancelled';

    if (order.orderPlacedAt) {
      // Shipping is the shop's own, on top. A cancellation empties the lines, and then there is no amount to compare.
      const amount = isCancelled ? undefined : this.flashgate.toAmount(order.subTotalWithTax);
      await shop.pay(id, { reference: order.code, amount }).catch(unlessEnded);
    }
    if (isCancelled)
      await shop.cancel(id, { refund: order.payments.some(({ state }) => state === 'Settled') }).catch(unlessEnded);

    const refunds = order.payments.flatMap((payment) => payment.refunds).filter(({ state }) => state === 'Settled');
    const { refundedAmount = '0' } = await shop.order(id);
    const refunded = Math.min(
      total,
      refunds.reduce((sum, refund) => sum + refund.total, 0),
    );
    const missing = refunded - this.flashgate.toMinorUnits(refundedAmount);
    if (missing > 0)
      await shop
        .refund(id, { reference: `up-to-${refunded}`, amount: this.flashgate.toAmount(missing) })
        .catch(unlessEnded);

    // If the count has risen meanwhile, the order stays unreported, and another job follows.
    await wins.update({ flashgateOrderId: id, unreported }, { unreported: 0 });
  }
}
