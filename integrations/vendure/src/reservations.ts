import { Inject, Injectable } from '@nestjs/common';
import { type ID, idsAreEqual, type RequestContext, StockLevelService, TransactionalConnection } from '@vendure/core';
import { FlashSale, FlashWin, type SaleItem } from './entities.ts';

/** Keeps a sale's units out of the ordinary stock by allocating them. The count of what is on hand stays true. */
@Injectable()
export class Reservations {
  constructor(
    @Inject(TransactionalConnection) private readonly connection: TransactionalConnection,
    @Inject(StockLevelService) private readonly stockLevels: StockLevelService,
  ) {}

  /**
   * Lets `edit` change a sale, and then reserves each item's quota less the units that placed orders have. It must run in
   * a transaction. It returns the items for which the shop has too few units.
   */
  async rebalance(ctx: RequestContext, code: string, edit?: (sale: FlashSale) => void): Promise<SaleItem[]> {
    const sales = this.connection.getRepository(ctx, FlashSale);
    // A write locks the row on every database that Vendure runs on.
    await sales.update({ code }, { code });
    const sale = await sales.findOneByOrFail({ code });
    edit?.(sale);
    const placed = (
      await this.connection.getRepository(ctx, FlashWin).findBy({ saleCode: code, isPlaced: true })
    ).flatMap(({ lines }) => lines);
    const short: SaleItem[] = [];
    for (const item of sale.items) {
      const inOrders = placed.reduce(
        (sum, { variantId, quantity }) => sum + (idsAreEqual(variantId, item.variantId) ? quantity : 0),
        0,
      );
      const wanted = sale.stage === 'finished' ? 0 : Math.max(0, item.quota - inOrders);
      const change = wanted - item.reserved.reduce((sum, { units }) => sum + units, 0);
      if (change < 0) await this.release(ctx, item, -change);
      if (change > 0 && !(await this.reserve(ctx, item, change))) short.push(item);
    }
    await sales.save(sale);
    return short;
  }

  private async reserve(ctx: RequestContext, item: SaleItem, wanted: number): Promise<boolean> {
    let left = wanted;
    for (const {
      stockLocationId,
      stockOnHand,
      stockAllocated,
    } of await this.stockLevels.getLockedStockLevelsForVariant(ctx, item.variantId)) {
      const units = Math.min(left, stockOnHand - stockAllocated);
      if (units > 0) await this.move(ctx, item, stockLocationId, units);
      left -= Math.max(0, units);
    }
    return left === 0;
  }

  private async release(ctx: RequestContext, item: SaleItem, unwanted: number): Promise<void> {
    let left = unwanted;
    for (const { locationId, units } of item.reserved) {
      const freed = Math.min(left, units);
      if (freed > 0) await this.move(ctx, item, locationId, -freed);
      left -= freed;
    }
  }

  private async move(ctx: RequestContext, item: SaleItem, locationId: ID, units: number): Promise<void> {
    await this.stockLevels.updateStockAllocatedForLocation(ctx, item.variantId, locationId, units);
    const place = item.reserved.find((each) => idsAreEqual(each.locationId, locationId));
    if (place) place.units += units;
    else item.reserved.push({ locationId, units });
  }
}
