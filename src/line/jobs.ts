import { hasLine } from '../contract/entry-kinds.ts';
import { type Job, WHEN_WOKEN } from '../platform/scheduler.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { stateOf } from '../sales/sale.ts';
import { Caller, type CallerParts } from './caller.ts';

/** A raffle's losers are told after it has closed, also if no worker ran at that moment. */
const TELL_WITHIN_MS = 86_400_000;

/** Serves every line that has something to do. An idle one is left alone until its sale or its waiters change. */
export function callerJob(parts: CallerParts, { catalog }: SalesFeature): Job {
  const { queries, lists, clock } = parts;
  let lines = new Map<string, { caller: Caller; idleAt?: string }>();
  return {
    name: 'room caller',
    on: 'one worker',
    everyMs: 250,
    async run() {
      const listed = await queries.listLines(clock.now() - TELL_WITHIN_MS);
      lines = new Map(listed.map(({ id }) => [id, lines.get(id) ?? { caller: new Caller(parts) }]));
      let hasMore = false;
      let nextAt = WHEN_WOKEN;
      for (const { id, edition, revision, lineRevision, closesAt } of listed) {
        const line = lines.get(id);
        const listsEdition = await lists.editionFor(id);
        const versionsAt = (state: string) => `${edition} ${revision} ${lineRevision} ${listsEdition} ${state}`;
        const now = clock.now();
        if (now < closesAt) nextAt = Math.min(nextAt, closesAt);
        if (!line || line.idleAt === versionsAt(now < closesAt ? 'open' : 'closed')) continue;
        const sale = (await catalog.get(id))?.sale;
        if (!sale || !hasLine(sale) || sale.edition < edition) continue;
        if (now < sale.opensAt) nextAt = Math.min(nextAt, sale.opensAt);
        const state = stateOf(sale, now);
        // A paused line is still drawn at its opening.
        const versions = versionsAt(state === 'paused' ? `paused ${now < sale.opensAt}` : state);
        if (line.idleAt === versions) continue;
        const finish = async () =>
          sale.entry === 'raffle' && (await queries.tellLosers(id, null, clock.now())) ? 'again' : 'idle';
        const outlook = await (state === 'closed' ? finish() : line.caller.run(sale, listsEdition));
        line.idleAt = outlook === 'idle' ? versions : undefined;
        hasMore ||= outlook === 'again';
        if (outlook === 'busy') nextAt = now;
      }
      return hasMore || nextAt;
    },
  };
}

/** An API node needs a copy only for the order of the draw. It follows the ledger until then, so that little is left to read. */
export function copyingJob({ queries, copies, clock }: CallerParts): Job {
  let revisions = new Map<string, number>();
  return {
    name: 'line copies',
    on: 'every API node',
    everyMs: 1000,
    async run() {
      const listed = await queries.listLines(clock.now());
      for (const { id, lineRevision } of listed)
        if (revisions.get(id) !== lineRevision && !copies.peek(id)?.drawn?.length) await copies.latest(id);
      revisions = new Map(listed.map(({ id, lineRevision }) => [id, lineRevision]));
      return WHEN_WOKEN;
    },
  };
}
