import { Inject, Injectable } from '@nestjs/common';
import {
  type Customer,
  isGraphQlErrorResult,
  type Order,
  OrderService,
  type RequestContext,
  TransactionalConnection,
  UserInputError,
} from '@vendure/core';
import { FlashSale, FlashWin } from './entities.ts';
import { explain, Flashgate } from './flashgate.ts';
import { withReservedUnits } from './order-rules.ts';

/** The reference is always the same, so a checkout that was abandoned never stands in the way of the next. */
const REFERENCE = 'vendure';

@Injectable()
export class Checkout {
  constructor(
    @Inject(Flashgate) private readonly flashgate: Flashgate,
    @Inject(TransactionalConnection) private readonly connection: TransactionalConnection,
    @Inject(OrderService) private readonly orders: OrderService,
  ) {}

  /** Gives the order that pays for a customer's win. It is made on the first call, and found again on any later one. */
  async orderFor(ctx: RequestContext, customer: Customer, flashgateOrderId: string): Promise<Order> {
    const won = await this.flashgate.shop
      .claim(flashgateOrderId, { buyer: String(customer.id), reference: REFERENCE })
      .catch(explain);
    const wins = this.connection.getRepository(ctx, FlashWin);
    const known = await wins.findOneBy({ flashgateOrderId });
    const earlier = known && (await this.orders.findOne(ctx, known.orderId));
    if (earlier) return earlier;

    const sale = await this.connection
      .getRepository(ctx, FlashSale)
      .findOneBy({ code: won.sale, channelToken: ctx.channel.token });
    const lines = won.lines.map(({ sku, quantity, unitPrice }) => {
      const item = sale?.items.find((each) => each.sku === sku);
      if (!item || won.shippingFee || won.country)
        throw new UserInputError('This order is not for a sale that this shop has made.');
      return { variantId: item.variantId, quantity, priceWithTax: this.flashgate.toMinorUnits(unitPrice) };
    });
    const { id: orderId } = await this.orders.create(ctx, ctx.activeUserId);
    const win = {
      flashgateOrderId,
      saleCode: won.sale,
      orderId,
      currency: won.currency,
      lines,
      holdEndsAt: won.expiresAt ?? '',
    };
    await wins.save(new FlashWin({ id: known?.id, ...win, isPlaced: false, unreported: 0 }));
    let order = await this.orders.updateCustomFields(ctx, orderId, { flashgateOrderId });
    withReservedUnits(ctx, lines);
    for (const { variantId, quantity } of lines) {
      const added = await this.orders.addItemToOrder(ctx, orderId, variantId, quantity);
      if (isGraphQlErrorResult(added)) throw new UserInputError(`The order cannot be made: ${added.errorCode}.`);
      order = added;
    }
    return order;
  }
}
