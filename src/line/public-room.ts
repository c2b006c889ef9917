import { LRUCache } from 'lru-cache';
import { QUICK_POLL_SECONDS } from '../contract/line.ts';
import { isHolding } from '../contract/site-rules.ts';
import { formatTime } from '../contract/time.ts';
import type { RoomStatus } from '../contract/views.ts';
import { Outage } from '../platform/errors.ts';
import { type Claims, noClaims } from '../sales/claims.ts';
import { itemsOnOffer, type Sale } from '../sales/sale.ts';
import type { CallerParts } from './caller.ts';
import { drawHashOf } from './draw.ts';
import { drawStepDue, type LineHead, waitingIn } from './head.ts';

const MAX_HEADS_REMEMBERED = 500;

/** Shows what anyone may know of a room. */
export class PublicRoom {
  readonly #parts: CallerParts;
  /** The status goes on with these while SQL is away. */
  readonly #lastHeads = new LRUCache<string, LineHead>({ max: MAX_HEADS_REMEMBERED });

  constructor(parts: CallerParts) {
    this.#parts = parts;
  }

  async status(sale: Sale): Promise<RoomStatus> {
    const head = await this.#readHead(sale).catch(
      (error) => (error instanceof Outage && this.#lastHeads.get(sale.id)) || Promise.reject(error),
    );
    this.#lastHeads.set(sale.id, head);
    const { prospects, pauseSeconds } = head;
    const { restoredAt } = this.#parts.membership;
    return {
      serving: head.serving,
      waiting: waitingIn(head),
      drawn: head.draw?.size ?? 0,
      rollCall: Object.entries(head.asks).map(([item, { upTo, upToTicket, askedAt }]) => ({
        sku: sale.items[Number(item)]?.sku ?? '',
        upTo,
        upToTicket,
        round: askedAt,
        turns: head.turnsToShow[Number(item)] ?? [],
      })),
      prospects: prospects && itemsOnOffer(sale).map(({ item, sku }) => ({ sku, ...prospects[item] })),
      slowPollSeconds: pauseSeconds > QUICK_POLL_SECONDS ? pauseSeconds : undefined,
      restoredAt: restoredAt ? formatTime(restoredAt) : undefined,
      drawHash: drawHashOf(head.drawKey),
      exclusionsHash: head.exclusionsHash,
      resultsUpTo: head.toldUpTo && head.toldUpTo - (head.stillToTell?.length ?? 0),
      drawKey: head.draw ? head.drawKey : null,
      beacon: head.beacon && { ...head.beacon, roundAt: formatTime(head.beacon.roundAt) },
      door: viewDoor(sale, head, this.#parts.clock.now()),
    };
  }

  /** Counts a site's visitors. */
  async visitors({ id }: Sale): Promise<{ waiting: number; letIn: number; didNotCome: number }> {
    const head = (await this.#parts.queries.readLine(id))?.head;
    const { upTo = 0, arrived = 0, letIn = 0 } = head?.door ?? {};
    return { waiting: head ? waitingIn(head) : 0, letIn, didNotCome: upTo - arrived };
  }

  async claims(sale: Sale): Promise<Claims> {
    const hasLine = this.#parts.clock.now() < sale.closesAt;
    return (hasLine && (await this.#parts.queries.readLine(sale.id))?.claims) || noClaims();
  }

  async #readHead(sale: Sale): Promise<LineHead> {
    const { queries, clock } = this.#parts;
    const head = (await queries.readLine(sale.id))?.head;
    return head && !drawStepDue(head, sale, clock.now()) ? head : this.#parts.openLine(sale.id);
  }
}

function viewDoor({ site, closesAt }: Sale, { door }: LineHead, now: number): RoomStatus['door'] {
  if (!site) return undefined;
  const { upTo = 0, upToTicket = null, placesPerSecond = 0 } = door ?? {};
  return {
    upTo,
    upToTicket,
    placesPerSecond: Number(Math.max(placesPerSecond, site.admitPerMinute / 60).toPrecision(2)),
    isOpenToAll: !isHolding({ ...site, closesAt }, now),
  };
}
