import { setTimeout } from 'node:timers/promises';
import type { Clock } from '../platform/clock.ts';
import type { Job } from '../platform/scheduler.ts';
import type { Handover, Mailer } from './mailer.ts';
import { CONNECTIONS } from './mailer.ts';
import type { MessageAttempt, MessageRow } from './queries.ts';
import type { WriterParts } from './write.ts';
import { writeMessage } from './write.ts';

/** After a crash, the messages that were in flight are sent again this much later. */
const CLAIM_MS = 20_000;
/** The last of these pauses is repeated until the message is given up. */
const RETRY_AFTER_SECONDS = [10, 60, 300, 900, 3600];
const GIVE_UP_AFTER_MS = 3 * 86_400_000;
const KEEP_MS = 7 * 86_400_000;
const AWAY_PAUSE_MS = { first: 500, longest: 15_000 };

export interface MailParts extends WriterParts {
  mailer: Mailer;
  perSecond: number;
  clock: Clock;
}

/** The feed is a job of its own, so that an urgent message reaches the queue however slow the mail server is. */
export function mailJobs(parts: MailParts): Job[] {
  const { queries, clock } = parts;
  return [
    { name: 'mail feed', everyMs: 250, run: () => queries.feedMessages(clock()) },
    { name: 'mail', everyMs: 250, run: sender(parts) },
    { name: 'old mail', everyMs: 600_000, run: () => queries.pruneMessages(clock() - KEEP_MS) },
  ];
}

function sender(parts: MailParts): Job['run'] {
  const { queries, mailer, perSecond, clock } = parts;
  let awayPauseMs = 0;
  let restsUntil = 0;

  return async () => {
    const now = clock();
    if (now < restsUntil) return false;
    const rows = await queries.claimMessages(now, Math.min(CONNECTIONS, perSecond), now + CLAIM_MS);
    if (rows.length === 0) return false;
    const mails = await Promise.all(rows.map((row) => writeMessage(parts, row, now)));
    const handovers = await Promise.all(mails.map((mail) => mail && mailer.send(mail)));
    await queries.recordHandovers(rows.map((row, index) => afterHandover(row, handovers[index], clock())));

    const isAway = handovers.some((handover) => handover?.outcome === 'away');
    awayPauseMs = isAway ? Math.min(AWAY_PAUSE_MS.longest, awayPauseMs * 2 || AWAY_PAUSE_MS.first) : 0;
    restsUntil = clock() + awayPauseMs;
    const earlyMs = now + (handovers.filter(Boolean).length * 1000) / perSecond - clock();
    if (earlyMs > 0) await setTimeout(earlyMs);
    return true;
  };
}

function afterHandover(
  { id, attempts, dueAt, createdAt }: MessageRow,
  handover: Handover | undefined,
  now: number,
): MessageAttempt {
  if (!handover) return { id, state: 'dropped', attempts, dueAt: now, result: '' };
  const { outcome, result } = handover;
  const tried = { id, attempts: attempts + 1, dueAt: now, result };
  if (outcome === 'sent') return { ...tried, state: 'sent' };
  if (outcome === 'refused' || now - createdAt >= GIVE_UP_AFTER_MS) return { ...tried, state: 'failed' };
  // A server that is away is no attempt on this message, which stays ahead of all the less urgent ones.
  if (outcome === 'away') return { id, state: 'pending', attempts, dueAt, result };
  const pauseSeconds = RETRY_AFTER_SECONDS[Math.min(attempts, RETRY_AFTER_SECONDS.length - 1)] as number;
  return { ...tried, state: 'pending', dueAt: now + pauseSeconds * 1000 };
}
