import type { Channel } from '../buyers/contact.ts';
import type { Foundation } from '../feature/feature.ts';
import { WHEN_WOKEN } from '../platform/scheduler.ts';
import { CONNECTIONS, type Handover, type Mail, type Mailer } from './mailer.ts';
import type { MessageQueries } from './queries.ts';
import type { MessageAttempt } from './sql/queue.ts';
import type { MessageRow } from './tables.ts';
import { urgenciesOf } from './urgencies.ts';

/** After a crash, the messages that were in flight are sent again this much later. */
const CLAIM_MS = 20_000;
/** The last of these pauses is repeated until the message is given up. */
const RETRY_AFTER_SECONDS = [10, 60, 300, 900, 3600];
const GIVE_UP_AFTER_MS = 3 * 86_400_000;
const AWAY_PAUSE_MS = { first: 500, longest: 15_000 };
/** A slow message keeps its own connection, and holds up the others no longer than this. */
const GATHER_MS = 100;
const STOP_WITHIN_MS = 2000;

export interface SenderParts extends Pick<Foundation, 'config' | 'clock'> {
  channel: Channel;
  queries: MessageQueries;
  mailer: Mailer;
  /** Gives nothing if the message has become untrue. */
  write(row: MessageRow, now: number): Promise<Mail | undefined>;
}

/** Hands one channel's messages over. Each is on its own, so one that hangs or is turned away delays no other. */
export class Sender {
  readonly #parts: SenderParts;
  readonly #inFlight = new Map<MessageRow, Promise<void>>();
  readonly #attempted: MessageAttempt[] = [];
  /** This is above 0 while the server is away. It is then tried with one message at a time. */
  #awayPauseMs = 0;
  #restsUntil = 0;
  #hasSentCodes = false;

  constructor(parts: SenderParts) {
    this.#parts = parts;
  }

  async turn(): Promise<boolean | number> {
    const { queries, config, clock, write } = this.#parts;
    const [now, startedAt] = [clock.now(), clock.elapsed()];
    const rows = await this.#recordAndClaim(this.#room());
    if (rows.length === 0) {
      // A connection that comes free is used at once.
      if (this.#inFlight.size > 0) await Promise.race([...this.#inFlight.values(), clock.sleep(GATHER_MS)]);
      if (this.#attempted.length > 0 || this.#inFlight.size > 0) return this.#attempted.length > 0;
      return Math.min(WHEN_WOKEN, ...(await queries.readHeads(this.#parts.channel)).map(({ dueAt }) => dueAt));
    }
    this.#hasSentCodes = rows[0]?.type === 'sign_in';
    const mails = await Promise.all(rows.map((row) => write(row, now)));
    const sending = rows.map((row, index) => this.#send(row, mails[index]));
    await Promise.race([Promise.all(sending), clock.sleep(GATHER_MS)]);
    await clock.sleep(startedAt + (mails.filter(Boolean).length * 1000) / config.mailPerSecond - clock.elapsed());
    return true;
  }

  /** A message that is still in flight after this is sent again by the next start. */
  async stop(): Promise<void> {
    await Promise.race([Promise.all(this.#inFlight.values()), this.#parts.clock.sleep(STOP_WITHIN_MS)]);
    await this.#recordAndClaim(0);
  }

  #room(): number {
    const { config, clock } = this.#parts;
    if (clock.elapsed() < this.#restsUntil) return 0;
    const connections = this.#awayPauseMs > 0 ? 1 : CONNECTIONS;
    return Math.min(config.mailPerSecond, Math.max(0, connections - this.#inFlight.size));
  }

  /** Codes go first, but only in every other turn, so that a flood of them leaves half the rate to the winners. */
  async #recordAndClaim(limit: number): Promise<MessageRow[]> {
    const { queries, clock } = this.#parts;
    const [codes = 0, ...others] = urgenciesOf(this.#parts.channel);
    const claim = {
      urgencies: this.#hasSentCodes ? [...others, codes] : [codes, ...others],
      limit,
      except: [...this.#inFlight.keys()].map(({ id }) => id),
      until: clock.now() + CLAIM_MS,
    };
    const attempted = [...this.#attempted];
    const rows = await queries.claimMessages(attempted, claim, clock.now());
    this.#attempted.splice(0, attempted.length);
    return rows;
  }

  #send(row: MessageRow, mail: Mail | undefined): Promise<void> {
    const { mailer, clock } = this.#parts;
    const sending = Promise.resolve(mail && mailer.send(mail)).then((handover) => {
      this.#inFlight.delete(row);
      this.#attempted.push(afterHandover(row, handover, clock.now()));
      if (!handover) return;
      if (handover.outcome !== 'away') this.#awayPauseMs = 0;
      else if (clock.elapsed() >= this.#restsUntil)
        this.#awayPauseMs = Math.min(AWAY_PAUSE_MS.longest, this.#awayPauseMs * 2 || AWAY_PAUSE_MS.first);
      this.#restsUntil = clock.elapsed() + this.#awayPauseMs;
    });
    this.#inFlight.set(row, sending);
    return sending;
  }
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
