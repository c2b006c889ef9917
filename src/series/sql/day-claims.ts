import type { Store, Tables } from '../../platform/sql/store.ts';
import { lockSeries } from './series.ts';

export type DayClaim = Tables['day_claims'];

/** Only requests that ended unclearly leave more claims than orders, so nobody has this many by chance. */
const MAX_CLAIMS_IN_A_DAY = 200;

/** The attempts at one order count once. In the sale itself the ledger keeps the limit, so claims there count only up to it. */
function isWithin(limit: number, claims: DayClaim[]): boolean {
  const unitsByOrder = new Map<string, DayClaim>();
  for (const claim of claims)
    if (claim.units > (unitsByOrder.get(claim.orderTag)?.units ?? 0)) unitsByOrder.set(claim.orderTag, claim);
  const orders = [...unitsByOrder.values()];
  const isInOneSale = orders.every(({ sale }) => sale === orders[0]?.sale);
  return (
    claims.length <= MAX_CLAIMS_IN_A_DAY && (isInOneSale || orders.reduce((sum, { units }) => sum + units, 0) <= limit)
  );
}

/** Stores each claim that fits its buyer's limit. For each of the others, it gives the claims that are in its way. */
export function takeClaims(
  store: Store,
  series: string,
  wanted: { claim: DayClaim; limit: number }[],
): Promise<(DayClaim[] | null)[]> {
  return store.dialect.write(async (trx) => {
    await lockSeries(store, trx, series);
    const buyerTags = wanted.map(({ claim }) => claim.buyerTag);
    const stored = await trx
      .selectFrom('day_claims')
      .selectAll()
      .where('series', '=', series)
      .where('buyerTag', 'in', buyerTags)
      .execute();
    const byDay = new Map<string, DayClaim[]>();
    function claimsBeside({ buyerTag, day }: DayClaim): DayClaim[] {
      if (!byDay.has(buyerTag + day)) byDay.set(buyerTag + day, []);
      return byDay.get(buyerTag + day) as DayClaim[];
    }
    for (const claim of stored) claimsBeside(claim).push(claim);
    const taken: DayClaim[] = [];
    const obstacles = wanted.map(({ claim, limit }) => {
      const others = claimsBeside(claim);
      if (!isWithin(limit, [...others, claim])) return [...others];
      others.push(claim);
      taken.push(claim);
      return null;
    });
    if (taken.length > 0) await store.dialect.insertRows(trx, 'day_claims', taken);
    return obstacles;
  });
}

/** Gives each claim the units that it has here. One with none is deleted. */
export function lowerClaims(store: Store, series: string, claims: DayClaim[]): Promise<void> {
  return store.dialect.write(async (trx) => {
    await lockSeries(store, trx, series);
    for (const { buyerTag, id, units } of claims) {
      const query = units > 0 ? trx.updateTable('day_claims').set({ units }) : undefined;
      if (query) await query.where((is) => is.and({ series, buyerTag, id })).execute();
      else
        await trx
          .deleteFrom('day_claims')
          .where((is) => is.and({ series, buyerTag, id }))
          .execute();
    }
  });
}

export async function pruneClaims({ db }: Store, series: string, beforeDay: string): Promise<void> {
  await db.deleteFrom('day_claims').where('series', '=', series).where('day', '<', beforeDay).execute();
}
