import { hasLine } from '../contract/entry-kinds.ts';
import type { Job } from '../platform/scheduler.ts';
import type { Catalog } from '../sales/catalog.ts';
import { stateOf } from '../sales/sale.ts';
import { Caller, type CallerParts } from './caller.ts';

/** A raffle's losers are told after it has closed, also if no worker ran at that moment. */
const TELL_WITHIN_MS = 86_400_000;

/** Serves every line that has something to do. An idle one is left alone until its sale or its waiters change. */
export function callerJob(parts: CallerParts, catalog: Catalog): Job {
  const { queries, presence, clock } = parts;
  let lines = new Map<string, { caller: Caller; idleAt?: string }>();
  return {
    name: 'room caller',
    everyMs: 250,
    async run() {
      const listed = await queries.listLines(clock() - TELL_WITHIN_MS);
      lines = new Map(listed.map(({ id }) => [id, lines.get(id) ?? { caller: new Caller(parts) }]));
      let hasMore = false;
      for (const { id, edition, revision, lineRevision, closesAt } of listed) {
        const line = lines.get(id);
        const versionsAt = (state: string) =>
          `${edition} ${revision} ${lineRevision} ${presence.in(id).version} ${state}`;
        if (!line || line.idleAt === versionsAt(clock() < closesAt ? 'open' : 'closed')) continue;
        const sale = (await catalog.get(id))?.sale;
        if (!sale || !hasLine(sale) || sale.edition < edition) continue;
        const state = stateOf(sale, clock());
        const versions = versionsAt(state);
        if (line.idleAt === versions) continue;
        const finish = async () =>
          sale.entry === 'raffle' && (await queries.tellLosers(id, null, clock())) ? 'again' : 'idle';
        const outlook = await (state === 'closed' ? finish() : line.caller.run(sale));
        line.idleAt = outlook === 'idle' ? versions : undefined;
        hasMore ||= outlook === 'again';
      }
      return hasMore;
    },
  };
}

/** Keeps an API node's copies close behind the ledger, so that little is left to read when a draw is made. */
export function copyingJob({ queries, copies, clock }: CallerParts): Job {
  let revisions = new Map<string, number>();
  return {
    name: 'line copies',
    everyMs: 1000,
    async run() {
      const listed = await queries.listLines(clock());
      for (const { id, lineRevision } of listed) if (revisions.get(id) !== lineRevision) await copies.latest(id);
      revisions = new Map(listed.map(({ id, lineRevision }) => [id, lineRevision]));
    },
  };
}
