// The checker reads the stored rows and knows what each person did. It shares no code with the product.

import { createHmac } from 'node:crypto';

const A_MOMENT_MS = 3000;
const LONGEST_POLL_MS = 15_000;
/** A fault can spoil a slow buyer's answer for this long afterwards. */
const AFTER_A_FAULT_MS = 120_000;

const covers = (units, lines) => lines.length > 0 && lines.every(([item, quantity]) => quantity <= units[item]);
function take(units, lines) {
  for (const [item, quantity] of lines) units[item] -= quantity;
}

/** Tests promise 6 after every commit. */
export class RoomChecker {
  /** These are in the order of their places. */
  entries = [];
  /** By item, these units are neither held, sold nor set aside. */
  free = [];
  #taken = [];
  #night;
  #world;
  #tickets = new Map();

  constructor(night) {
    this.#night = night;
    this.#world = night.world;
    night.world.database.afterCommit = () => this.checkLedger();
  }

  entryOf(person) {
    return this.entries.find((entry) => entry.person === person);
  }

  /** Lists those who wait, and whose whole choice is free. */
  servable() {
    return this.entries.filter(({ state, lines }) => state === 'waiting' && covers(this.free, lines));
  }

  async checkLedger() {
    const [{ drawKey, items, entries }] = await this.#world.database.rows(`SELECT
      (SELECT line ->> 'drawKey' FROM sales) AS drawKey,
      (SELECT json_group_array(json_array(stock, held + sold)) FROM items) AS items,
      (SELECT json_group_array(json_array(buyer, entrant, latePlace, choice, state)) FROM entries) AS entries`);
    const before = {
      free: this.free,
      taken: this.#taken,
      entries: new Map(this.entries.map((entry) => [entry.person, entry])),
    };
    this.entries = JSON.parse(entries)
      .map(([buyer, entrant, latePlace, choice, state]) => ({
        person: this.#night.people[Number(buyer.split('-')[1])],
        rank: latePlace ? `~${String(latePlace).padStart(6, '0')}` : this.#ticketOf(drawKey, entrant),
        lines: choice.split(' ').map((text) => text.split('x').map(Number)),
        latePlace,
        state,
      }))
      .sort((a, b) => (a.rank < b.rank ? -1 : 1));
    this.#taken = JSON.parse(items).map(([, taken]) => taken);
    this.free = JSON.parse(items).map(([stock, taken]) => stock - taken);
    for (const { state, lines } of this.entries) if (state === 'called') take(this.free, lines);
    // A closed sale keeps nothing for its line.
    const wasClosed = this.#world.elapsed - this.#night.closedUntil < AFTER_A_FAULT_MS / 4;
    this.#world.check(wasClosed || Math.min(...this.free) >= 0, "A turn's units are there.", this.free);

    const changed = this.entries.map((entry) => ({ ...entry, was: before.entries.get(entry.person) ?? {} }));
    this.#checkTurns(changed, [...before.free]);
    if (!wasClosed) this.#checkSales(changed, before.taken);
    for (const entry of changed) this.#checkChange(entry);
  }

  #ticketOf(drawKey, entrant) {
    const key = drawKey + entrant;
    if (!this.#tickets.has(key))
      this.#tickets.set(key, createHmac('sha256', drawKey).update(entrant).digest('base64url'));
    return this.#tickets.get(key);
  }

  /** Whoever still waits ahead of a new turn cannot have been served. */
  #checkTurns(entries, free) {
    const isNew = ({ state, was }) => state === 'called' && was.state !== 'called';
    for (const entry of entries.slice(0, entries.findLastIndex(isNew) + 1)) {
      if (isNew(entry)) take(free, entry.lines);
      else if (entry.state === 'waiting')
        this.#world.check(!covers(free, entry.lines), 'The place decides.', entry.person.name);
    }
  }

  /** A late payment, or a purchase beyond a turn, gets only units that no waiting entry has to do without. */
  #checkSales(entries, takenBefore) {
    const beyondTurns = this.#taken.map((taken, item) => taken - (takenBefore[item] ?? 0));
    for (const { state, was, lines } of entries) if (state === 'done' && was.state !== 'done') take(beyondTurns, lines);
    const free = [...this.free];
    for (const { person, lines } of entries.filter(({ state }) => state === 'waiting')) {
      if (covers(free, lines)) take(free, lines);
      else this.#world.check(!covers(beyondTurns, lines), 'No unit is sold past the line.', person.name);
    }
  }

  #checkChange({ person, state, latePlace, was }) {
    const world = this.#world;
    const { name, page } = person;
    if (state === was.state && latePlace === was.latePlace) return;
    world.note(name, state, latePlace);
    if (state === 'away') {
      const wasHidden = world.elapsed - person.hiddenUntil < LONGEST_POLL_MS;
      const isFaultRecent = world.elapsed - this.#night.troubledAt < AFTER_A_FAULT_MS;
      const isExcused =
        person.hasBrokenPace || (was.state === 'called' && wasHidden) || (person.isSlow && isFaultRecent);
      world.check(isExcused, 'A buyer who keeps the pace misses no deadline.', name);
    }
    if (state === 'missed') world.check(!page.isHidden, 'A hidden page keeps its place.', name);
    if (state === 'blocked')
      world.check(world.elapsed - person.blockedUntil < A_MOMENT_MS, 'Only a blocked buyer is blocked.', name);
    if (was.state === 'called' && state !== 'called') person.turnsEnded++;
    const hadPlace = ['waiting', 'away', 'blocked', 'called'].includes(was.state);
    if (hadPlace && latePlace && latePlace !== was.latePlace)
      world.check(person.turnsEnded >= 3 || person.isRejoining, 'A place is kept.', name);
  }
}
