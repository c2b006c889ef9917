import type { Alert } from '../contract/admin-views.ts';
import { roundAt, timeOfRound } from '../contract/drand.ts';
import { alertIf } from '../feature/feature.ts';
import type { Clock } from '../platform/clock.ts';
import { type Job, WHEN_WOKEN } from '../platform/scheduler.ts';
import { pagesOf } from '../platform/sql/store.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { Beacon } from './beacon.ts';
import { entriesHasher } from './draw.ts';
import type { LineHead } from './head.ts';
import type { LineQueries } from './queries.ts';

/** The hash of the entries is public for this many rounds, half a minute on quicknet, before the one that decides. */
const ROUNDS_AHEAD = 11;
const ALERT_AFTER_MS = 30_000;

interface Waiting {
  id: string;
  opensAt: number;
  head: LineHead;
}

interface Parts {
  queries: LineQueries;
  bulk: LineQueries;
  beacon: Beacon;
  clock: Clock;
  sales: SalesFeature;
}

/** Takes each raffle with a beacon from its closed entries to its draw. Without the beacon there is no draw. */
export class BeaconDraws {
  readonly job: Job = { name: 'beacon draws', on: 'one worker', everyMs: 1000, run: () => this.#run() };
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async alerts(): Promise<Alert[]> {
    return (await this.#waiting()).flatMap(({ id, opensAt, head }) => {
      const isLate = this.#parts.clock.now() > (head.beacon?.roundAt ?? opensAt) + ALERT_AFTER_MS;
      return alertIf(isLate, 'beacon', `The draw of ${id} waits for a round that the beacon has not given.`, id);
    });
  }

  async #waiting(): Promise<Waiting[]> {
    const { queries, sales } = this.#parts;
    const waiting = [];
    for (const { id, opensAt } of (await sales.liveSales()).filter(({ beacon }) => beacon)) {
      const head = (await queries.readLine(id))?.head;
      if (head?.closedWith && !head.draw) waiting.push({ id, opensAt, head });
    }
    return waiting;
  }

  async #run(): Promise<number | undefined> {
    const waiting = await this.#waiting();
    // One raffle's failure must not hold up another's draw.
    const steps = await Promise.allSettled(waiting.map((raffle) => this.#advance(raffle)));
    for (const step of steps) if (step.status === 'rejected') throw step.reason;
    return waiting.length > 0 ? undefined : WHEN_WOKEN;
  }

  async #advance(raffle: Waiting): Promise<void> {
    const { queries, beacon, clock } = this.#parts;
    const { id: saleId, head } = raffle;
    if (!head.beacon) return this.#publishEntries(raffle);
    const { round, publicKey } = head.beacon;
    if (clock.now() >= head.beacon.roundAt)
      await queries.drawWithBeacon(saleId, round, await beacon.signatureOf(round, publicKey), clock.now());
  }

  /** The round is chosen last, so that it still lies ahead however long the entries take to read. */
  async #publishEntries({ id: saleId, opensAt, head: { closedWith = 0, exclusionsHash } }: Waiting): Promise<void> {
    const { queries, bulk, beacon, clock } = this.#parts;
    const chain = await beacon.chain();
    const hasher = entriesHasher();
    const pages = pagesOf<{ entry: number; entrant: string }>((last) => bulk.pageEntrants(saleId, last?.entrant ?? ''));
    for await (const page of pages) for (const { entry, entrant } of page) if (entry <= closedWith) hasher.add(entrant);
    // This clock may be behind the one that closed the entries, and a round from before that proves nothing.
    const round = roundAt(chain, Math.max(clock.now(), opensAt)) + ROUNDS_AHEAD;
    const entriesHash = hasher.finish(exclusionsHash, round);
    const promise = { entriesHash, round, roundAt: timeOfRound(chain, round), publicKey: chain.publicKey };
    await queries.promiseRound(saleId, { ...promise, signature: null }, clock.now());
  }
}
