import type { Store } from '../../platform/sql/store.ts';
import { saleKeyOf } from '../../sales/sale-key.ts';
import { type LedgerStock, selectStock } from '../../sales/sql/read-sales.ts';

export interface Tally extends LedgerStock {
  /** Says where the counters and the order rows disagree. */
  problems: string[];
}

/** Counts a sale's order rows afresh and compares them with its counters, at one moment. */
export function tally({ dialect }: Store, saleId: string): Promise<Tally> {
  return dialect.snapshot(async (trx) => {
    const stock = await selectStock(trx, saleId);
    const groups = await trx
      .selectFrom('orders')
      .select(({ fn }) => ['item', 'state', fn.sum('quantity').as('units'), fn.sum('version').as('versions')])
      .where('saleKey', '=', saleKeyOf(saleId))
      .groupBy(['item', 'state'])
      .execute();
    const units = new Map(groups.map((group) => [`${group.item} ${group.state}`, Number(group.units)]));
    const problems: string[] = [];
    for (const { item, stock: total, held, sold } of stock.items) {
      const heldRows = units.get(`${item} held`) ?? 0;
      const paidRows = units.get(`${item} paid`) ?? 0;
      if (held !== heldRows || sold !== paidRows) {
        problems.push(
          `Item ${item + 1} counts ${held} held and ${sold} sold; its orders, ${heldRows} and ${paidRows}.`,
        );
      }
      if (heldRows + paidRows > total) problems.push(`Item ${item + 1} is oversold.`);
    }
    const versions = groups.reduce((sum, group) => sum + Number(group.versions), stock.stockVersion);
    if (versions !== stock.revision)
      problems.push(`The revision is ${stock.revision}; the versions sum to ${versions}.`);
    return { ...stock, problems };
  });
}
