import { type Refusal, refuse } from '../contract/refusals.ts';
import type { Foundation } from '../feature/feature.ts';
import { CLAIM_LASTS_MS } from '../orders/limits.ts';
import { linesOf, type Purchase, takenLinesOf } from '../orders/order.ts';
import { type OrderPlacer, PURCHASE_BATCHES } from '../orders/placer.ts';
import { Batcher } from '../platform/batcher.ts';
import { newId } from '../platform/chance.ts';
import { onOutage } from '../platform/errors.ts';
import type { Catalog } from '../sales/catalog.ts';
import type { Sale } from '../sales/sale.ts';
import type { SeriesQueries } from './queries.ts';
import type { DayClaim } from './sql/day-claims.ts';

const REACHED = refuse('limit_reached', "This buyer has reached the series' limit for this day.");
/** The ledger takes no purchase that is older than a claim lasts. The rest is a margin for the nodes' clocks. */
const VOID_AFTER_MS = 2 * CLAIM_LASTS_MS;

const unitsIn = (lines: { quantity: number }[]) => lines.reduce((sum, { quantity }) => sum + quantity, 0);

interface Parts extends Pick<Foundation, 'clock' | 'chance'> {
  queries: SeriesQueries;
  catalog: Catalog;
  placer: OrderPlacer;
}

/**
 * Keeps a buyer within a limit that spans sales, and so shards. A claim is stored before its order. Such an order's units
 * can only fall, so a claim that is in someone's way is simply lowered to what its order still has.
 */
export class DailyLimit {
  readonly #parts: Parts;
  readonly #takings: Batcher<string, { claim: DayClaim; limit: number }, DayClaim[] | null>;
  readonly #lowerings: Batcher<string, DayClaim, void>;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#takings = new Batcher(PURCHASE_BATCHES, parts.queries.takeClaims);
    this.#lowerings = new Batcher(PURCHASE_BATCHES, (series, claims) =>
      parts.queries.lowerClaims(series, claims).then(() => []),
    );
  }

  /** The sale must have a daily limit. Call `release` if no order has come of this attempt. */
  async claim(sale: Sale, purchase: Purchase): Promise<{ release(): Promise<void> } | Refusal> {
    const { id: series = '', day = '', limitPerDay: limit = 0 } = sale.series ?? {};
    const { buyerTag, orderTag, createdAt: at } = purchase;
    const claim = {
      series,
      buyerTag,
      id: newId(this.#parts.chance),
      day,
      sale: sale.id,
      orderTag,
      units: unitsIn(linesOf(purchase)),
      at,
    };
    const obstacles = await this.#takings.add(series, { claim, limit });
    if (obstacles) {
      const wereLowered = await Promise.all(obstacles.map((each) => this.#lowerToOrder(each)));
      if (!wereLowered.includes(true) || (await this.#takings.add(series, { claim, limit }))) return REACHED;
    }
    return { release: () => this.#lowerings.add(series, { ...claim, units: 0 }).catch(onOutage(undefined)) };
  }

  async #lowerToOrder(claim: DayClaim): Promise<boolean> {
    const { catalog, placer, clock } = this.#parts;
    const isVoid = clock.now() - claim.at > VOID_AFTER_MS;
    const sale = (await catalog.getEvenIfDraft(claim.sale))?.sale;
    const order = sale && (await placer.readDecided(sale, claim));
    const units = order ? unitsIn(takenLinesOf(order)) : isVoid ? 0 : claim.units;
    if (units < claim.units) await this.#lowerings.add(claim.series, { ...claim, units });
    return units < claim.units;
  }
}
