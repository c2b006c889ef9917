import type { Contact } from '../../buyers/contact.ts';
import { type Refusal, refuse } from '../../contract/refusals.ts';
import type { Store } from '../../platform/sql/store.ts';
import { answerOf, type Sighting } from '../answers.ts';
import { AT_A_NEW_PLACE, type Entry, hasPlace } from '../entry.ts';
import { haveEntriesClosed, type LineHead } from '../head.ts';
import { wasJustLetIn } from './door.ts';
import { inLineTransaction, type LineTransaction } from './line-transaction.ts';
import { EnteredMailboxes } from './mailboxes.ts';
import { TOLD_PER_TRANSACTION } from './raffle.ts';
import { countTurnGivenBack } from './turns.ts';

const MAX_WAITING = 2_000_000;
/** An entry stays stored after its buyer has left, and each node holds all of them in memory. */
const MAX_ENTRIES = 2 * MAX_WAITING;
const MAX_PLACE = 2_000_000_000;
export const IN_PLAIN_VIEW: Sighting = { isHidden: false, isBlocked: false };
const FULL = refuse('overloaded', 'The room is full.');
export const NOT_IN_ROOM = refuse('not_found', 'This buyer has not joined the room.');

/**
 * `enter` makes an entry unless the buyer has one. `choose` gives an entry this choice, and a place at the back if it has
 * none. Both are answers to the roll call too.
 */
export type Visit = { buyer: string } & (
  | ({ kind: 'enter' | 'choose'; choice: string; country: string | null } & Origin)
  | { kind: 'answer'; sighting: Sighting }
  | { kind: 'leave' }
);

interface Origin {
  contact: Contact | null;
  network: string | null;
  /** This is given where each mailbox may have only one entry. */
  mailbox?: string | undefined;
}

export function visitLine(store: Store, saleId: string, visits: Visit[], now: number) {
  return inLineTransaction(store, saleId, now, async (line) => {
    const entrants = await line.loadBuyers(visits.map(({ buyer }) => buyer));
    const mailboxes = await EnteredMailboxes.load(
      line,
      visits.flatMap((visit) => ('mailbox' in visit && visit.mailbox) || []),
    );
    const results = visits.map((visit, index) => {
      if (!line.isInForce) return refuse('closed');
      const entrant = entrants[index] as string;
      const entry = line.find(entrant);
      // An erasure has taken the entry's mailbox away, and another account may have entered with it since.
      const isBack = entry?.buyer === '' && visit.kind === 'choose' && !obstacleToReturning(line, entry);
      if (isBack && visit.mailbox && !mailboxes.add(visit.mailbox, entry.entry)) return MAILBOX_HAS_ENTERED;
      if (entry) return revisit(line, entry, visit, now);
      if (visit.kind !== 'enter') return NOT_IN_ROOM;
      // The key of a draw that a restore has lost may be public, so nobody may enter knowing it.
      if (!haveEntriesClosed(line.head) && now >= line.orders.terms.opensAt) return refuse('paused');
      if (isFull(line) || line.head.entries >= MAX_ENTRIES) return FULL;
      const { buyer, choice, country, contact, network, mailbox } = visit;
      if (mailbox && !mailboxes.add(mailbox, line.head.entries + 1)) return MAILBOX_HAS_ENTERED;
      const made = line.insert({ entrant, buyer, choice, country, contact, network, joinedAt: now });
      if (line.isRaffle) line.notify('entry.received', made);
      return made;
    });
    await mailboxes.save();
    return { head: line.head, results };
  });
}

/** Creates the line if the sale has none, and makes its draw if that is due. */
export function openLine(store: Store, saleId: string, now: number): Promise<LineHead> {
  return inLineTransaction(store, saleId, now, async (line) => line.head);
}

const MAILBOX_HAS_ENTERED = refuse('not_eligible', 'This mailbox has an entry under another account.');

const isFull = ({ head }: LineTransaction) => head.waiting >= MAX_WAITING || head.lastPlace >= MAX_PLACE;

function obstacleToReturning(line: LineTransaction, { state }: Entry): Refusal | undefined {
  if (state === 'excluded') return refuse('not_eligible', 'This entry was excluded.');
  if (line.isRaffle && state === 'done') return refuse('limit_reached', 'A raffle is won only once.');
  return isFull(line) ? FULL : undefined;
}

/** An entrant who has already been told that they lost is owed a last word again. */
function confirm(line: LineTransaction, entry: Entry, type: 'entry.received' | 'entry.changed'): void {
  const { toldUpTo = 0, stillToTell = [] } = line.head;
  line.notify(type, entry);
  if (entry.entry <= toldUpTo)
    line.head.stillToTell = [...new Set([...stillToTell, entry.entry])].slice(-TOLD_PER_TRANSACTION);
}

function revisit(line: LineTransaction, entry: Entry, visit: Visit, now: number): Entry | Refusal {
  if (entry.buyer === null) line.change(entry, { buyer: visit.buyer });
  if (entry.buyer && 'contact' in visit && visit.contact && visit.contact !== entry.contact)
    line.change(entry, { contact: visit.contact });
  if ('country' in visit && visit.country && visit.country !== entry.country)
    line.change(entry, { country: visit.country });

  if (visit.kind === 'leave') {
    if (!hasPlace(entry)) return entry;
    line.change(entry, { state: 'left', turn: null });
    if (line.isRaffle) line.notify('entry.withdrawn', entry);
  } else if (visit.kind === 'choose' && !hasPlace(entry)) {
    if (line.orders.terms.site && wasJustLetIn(entry, now)) return entry;
    const obstacle = obstacleToReturning(line, entry);
    if (obstacle) return obstacle;
    const { buyer, choice } = visit;
    const contact = visit.contact ?? entry.contact;
    line.change(entry, { ...AT_A_NEW_PLACE, buyer, contact, choice, latePlace: line.takePlace() });
    if (line.isRaffle) confirm(line, entry, 'entry.received');
  } else if (visit.kind === 'choose' && visit.choice !== entry.choice) {
    const hadTurn = entry.state === 'called';
    line.change(entry, { state: 'waiting', choice: visit.choice, turn: null, answeredAt: null });
    if (hadTurn) countTurnGivenBack(line, entry, now);
    if (line.isRaffle) confirm(line, entry, 'entry.changed');
  }
  const sighting = visit.kind === 'answer' ? visit.sighting : IN_PLAIN_VIEW;
  const answer = answerOf(entry, sighting, { head: line.head, terms: line.orders.terms, lineTime: line.time }, now);
  if (Object.keys(answer).length > 0) line.change(entry, answer);
  return entry;
}
