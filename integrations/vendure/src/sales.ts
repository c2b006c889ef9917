import { Inject, Injectable } from '@nestjs/common';
import {
  type ID,
  idsAreEqual,
  Logger,
  OrderService,
  ProductVariantService,
  type RequestContext,
  TransactionalConnection,
  UserInputError,
} from '@vendure/core';
import type { OrderView, SaleDocument, StoredSale } from 'flashgate/client';
import { FlashSale, FlashWin } from './entities.ts';
import { explain, Flashgate, isRefused, LOG } from './flashgate.ts';
import { Reservations } from './reservations.ts';

export interface FlashSaleInput
  extends Pick<
    SaleDocument,
    'name' | 'entry' | 'limitPerBuyer' | 'maxItemsPerOrder' | 'holdSeconds' | 'checkoutSeconds' | 'listed'
  > {
  code: string;
  opensAt: Date;
  closesAt: Date;
  items: { productVariantId: ID; priceWithTax: number; stock: number; limitPerBuyer?: number }[];
}

interface LiveSale {
  state: string;
  items: Record<'stock' | 'queued' | 'held' | 'sold', number>[];
}

/** Makes sales, and follows them in Flashgate until their unsold units are back in the shop. */
@Injectable()
export class Sales {
  constructor(
    @Inject(Flashgate) private readonly flashgate: Flashgate,
    @Inject(Reservations) private readonly reservations: Reservations,
    @Inject(TransactionalConnection) private readonly connection: TransactionalConnection,
    @Inject(ProductVariantService) private readonly variants: ProductVariantService,
    @Inject(OrderService) private readonly orders: OrderService,
  ) {}

  /** It is saved as a draft, and `follow` publishes it. So nothing is on sale unless this transaction has committed. */
  async create(
    ctx: RequestContext,
    { code, opensAt, closesAt, items: asked, ...terms }: FlashSaleInput,
  ): Promise<FlashSale> {
    const { admin, options } = this.flashgate;
    const sales = this.connection.getRepository(ctx, FlashSale);
    const existing = await this.read(code).catch((error) =>
      isRefused(error, 'not_found') ? undefined : explain(error),
    );
    if (existing || (await sales.existsBy({ code }))) throw new UserInputError(`A sale has the code ${code} already.`);

    const variants = await this.variants.findByIds(
      ctx,
      asked.map(({ productVariantId }) => productVariantId),
    );
    const items = asked.map(({ productVariantId, priceWithTax, stock, limitPerBuyer }) => {
      const variant = variants.find(({ id }) => idsAreEqual(id, productVariantId));
      if (!variant) throw new UserInputError(`There is no product variant ${productVariantId}.`);
      const [price, listPrice] = [this.flashgate.toAmount(priceWithTax), this.flashgate.toAmount(variant.priceWithTax)];
      return { variant, document: { sku: variant.sku, name: variant.name, price, listPrice, stock, limitPerBuyer } };
    });

    const reserved = items.map(({ variant, document }) => ({
      sku: variant.sku,
      variantId: variant.id,
      quota: document.stock,
      reserved: [],
    }));
    const sale = await sales.save(
      new FlashSale({ code, channelToken: ctx.channel.token, stage: 'draft', items: reserved, cursor: '0' }),
    );
    const [short] = await this.reservations.rebalance(ctx, code);
    if (short) throw new UserInputError(`The shop has fewer than ${short.quota} free units of ${short.sku}.`);

    const { loginUrl, checkoutUrl } = options;
    const times = { opensAt: opensAt.toISOString(), closesAt: closesAt.toISOString() };
    const document = {
      ...terms,
      ...times,
      currency: ctx.currencyCode,
      loginUrl,
      checkoutUrl,
      draft: true,
      items: items.map((item) => item.document),
    };
    await admin.applySale(code, document).catch(explain);
    return sale;
  }

  async follow(ctx: RequestContext, sale: FlashSale): Promise<void> {
    const { admin, shop } = this.flashgate;
    const { code } = sale;
    if (sale.stage === 'draft' && (await this.read(code)).draft)
      await admin.editSale(code, { changes: [{ field: 'draft', from: true, to: false }] });

    // The counts are read first, so that every order which they leave out has ended among the changes.
    const live = await admin.call<LiveSale>('GET', `/v1/admin/sales/${code}/live`);
    const { orders, next, hasMore } = await shop.changes(code, sale.cursor);
    for (const order of orders) await this.endIfEnded(ctx, order);

    const isClosed = live.state === 'closed' && !hasMore;
    const isUnsettled = await this.connection
      .getRepository(ctx, FlashWin)
      .createQueryBuilder('win')
      .where('win.saleCode = :code and win.unreported > 0', { code })
      .getExists();
    const isFinished = isClosed && !isUnsettled && live.items.every(({ queued, held }) => queued + held === 0);
    const short = await this.connection.withTransaction(ctx, (inTransaction) =>
      this.reservations.rebalance(inTransaction, code, (stored) => {
        // Another server may have got further meanwhile.
        if (stored.stage === 'finished' || stored.cursor !== sale.cursor) return;
        Object.assign(stored, { stage: isFinished ? 'finished' : 'running', cursor: next });
        for (const [index, item] of stored.items.entries()) {
          const { stock = 0, queued = 0, held = 0, sold = 0 } = live.items[index] ?? {};
          item.quota = isClosed && !isUnsettled ? queued + held + sold : stock;
        }
      }),
    );
    for (const { sku } of short)
      Logger.error(`The sale ${code} offers more of ${sku} than the shop has. Lower its stock in Flashgate.`, LOG);
  }

  /** Flashgate may sell an ended order's units again, so the shop's order must end too. */
  private async endIfEnded(ctx: RequestContext, { id, state, reason }: OrderView): Promise<void> {
    if (state === 'held' || state === 'paid') return;
    await this.connection.withTransaction(ctx, async (inTransaction) => {
      const win = await this.connection.getRepository(inTransaction, FlashWin).findOneBy({ flashgateOrderId: id });
      const order = win && (await this.orders.findOne(inTransaction, win.orderId));
      // A payment that is still to be reported may yet win its expired order back.
      if (!order || order.state === 'Cancelled' || (state === 'expired' && win.isPlaced)) return;
      const note = `Flashgate has ended this order (${reason ?? state}).${win.isPlaced ? ' Refund its payment.' : ''}`;
      await this.orders.addNoteToOrder(inTransaction, { id: order.id, note, isPublic: false });
      await this.orders.cancelOrder(inTransaction, { orderId: order.id, reason: note, cancelShipping: true });
      if (win.isPlaced) Logger.warn(`${order.code}: ${note}`, LOG);
    });
  }

  private read(code: string): Promise<StoredSale> {
    return this.flashgate.admin.call('GET', `/v1/admin/sales/${encodeURIComponent(code)}`);
  }
}
