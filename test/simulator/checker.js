// The checker reads the stored rows and what each actor was told. It shares no code with the product.

import { createHmac } from 'node:crypto';

/** A message is written a moment before it arrives, and a request is admitted a moment before it is stored. */
const A_MOMENT_MS = 3000;
const NEXT_STATES = {
  held: ['paid', 'expired', 'cancelled', 'refund_due'],
  expired: ['paid', 'cancelled', 'refund_due'],
  paid: ['cancelled', 'refund_due', 'refunded'],
  cancelled: ['refund_due', 'refunded'],
  refund_due: ['refunded'],
  refunded: ['refund_due'],
};
const STATE_BY_SUBJECT = {
  'It is yours': 'held',
  'Time is running out': 'held',
  'Your receipt': 'paid',
  'On its way': 'paid',
  'Your refund': 'refunded',
};

const takesUnits = ({ state, reason }) => state === 'held' || state === 'paid' || reason === 'refunded';
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const unitsIn = (orders, item) =>
  sum(
    orders.flatMap(({ lines, refunds }) =>
      lines.map((line, index) => {
        const restocked = sum((refunds ?? []).map(({ restock, quantities }) => (restock ? quantities[index] : 0)));
        return item === undefined || line.item === item ? line.quantity - restocked : 0;
      }),
    ),
  );
const describe = (lines) =>
  lines
    .map(({ sku, quantity }) => `${quantity} ${sku}`)
    .sort()
    .join();

/** Tests the promises after every commit, and whenever an actor is told something. */
export class Checker {
  /** Holds each order as it was last stored, with its person and the states that it has had. */
  orders = new Map();
  entries = [];
  items = [];
  #night;
  #world;
  #asked = [];

  constructor(night) {
    this.#night = night;
    this.#world = night.world;
    night.world.database.afterCommit = () => this.checkLedger();
    night.mailServer.onMail = (mail) => this.#checkMail(mail);
  }

  personIn(text) {
    return this.#night.people.find(({ name }) => text?.toLowerCase().replaceAll('.', '').includes(name));
  }

  noteAsked(person, sale, purchase) {
    const asked = { person, sale, ...purchase, isBlocked: person.blockedAt !== undefined };
    this.#asked.push(asked);
    return asked;
  }

  /** Gives the order, if the purchase has one. */
  noteAnswered(asked, answers) {
    const orders = answers.filter(({ id }) => id);
    const [order] = orders;
    this.#world.check(
      orders.every(({ id }) => id === order.id),
      'A retry gives the same order.',
      answers,
    );
    this.#world.check(!order || this.orders.has(order.id), 'A buyer hears of a win only once it is stored.', order);
    this.#world.check(!order || order.total === asked.expectedTotal, 'No order is made at an unseen price.', order);
    return order;
  }

  noteChosen(person, lines) {
    this.#asked.push({ person, sale: 'raffle', lines });
  }

  noteBlocked(person) {
    person.blockedAt ??= this.#world.elapsed;
    person.wasBlocked = true;
  }

  noteUnblocked(person) {
    person.blockedAt = undefined;
  }

  noteErased(person) {
    person.erasedAt ??= this.#world.elapsed;
  }

  async checkLedger() {
    const { database } = this.#world;
    const [{ sales, items, orders, entries }] = await database.rows(`SELECT
      (SELECT json_group_array(json_object('key', saleKey, 'id', id, 'line', json(line))) FROM sales) AS sales,
      (SELECT json_group_array(json_array(saleKey, item, stock, held, sold, limitPerBuyer)) FROM items) AS items,
      (SELECT json_group_array(json_array(saleKey, buyerTag || orderTag, buyer, state, expiresAt, item, sku, quantity, json(moreLines), reason, paymentReference, json(refunds))) FROM orders) AS orders,
      (SELECT json_group_array(json_array(entry, entrant, buyer, latePlace, choice, state)) FROM entries) AS entries`);
    const saleOf = new Map(JSON.parse(sales).map((sale) => [sale.key, sale]));
    const before = { items: this.items, entries: this.entries };
    this.items = JSON.parse(items).map(([key, item, stock, held, sold, limit]) => ({
      sale: saleOf.get(key).id,
      item,
      stock,
      held,
      sold,
      limit,
    }));
    this.entries = JSON.parse(entries).map(([entry, entrant, buyer, latePlace, choice, state]) => {
      const person = this.personIn(buyer) ?? before.entries.find((known) => known.entry === entry)?.person;
      return { entry, entrant, person, latePlace, choice, state };
    });
    const rows = JSON.parse(orders);
    for (const [
      key,
      tags,
      buyer,
      state,
      expiresAt,
      item,
      sku,
      quantity,
      more,
      reason,
      paymentReference,
      refunds,
    ] of rows) {
      const sale = saleOf.get(key).id;
      this.#follow({
        id: `${sale}.${tags}`,
        sale,
        buyer,
        state,
        expiresAt,
        reason,
        paymentReference,
        refunds,
        lines: [{ item, sku, quantity }, ...(more ?? [])],
      });
    }
    this.#world.check(rows.length === this.orders.size, 'No order is ever lost.');
    this.#checkCounts();
    const line = [...saleOf.values()].find(({ id }) => id === 'raffle')?.line;
    if (line?.draw) this.#checkPlaces(before, line.drawKey + this.#signatureOfDraw(line));
  }

  /** The signature is the beacon's own, so a draw that has taken another, or none, breaks the order of places. */
  #signatureOfDraw({ draw, beacon: promised }) {
    const { sales, beacon } = this.#night;
    if (!sales.raffle.beacon || draw.size === 0) return '';
    const isUnforeseeable = promised && beacon.timeOf(promised.round) > draw.madeFor;
    this.#world.check(isUnforeseeable, 'A draw takes a round from after its entries closed.', promised);
    return beacon.signed(promised?.round);
  }

  #follow(stored) {
    const world = this.#world;
    const known = this.orders.get(stored.id) ?? this.#checkNew(stored);
    if (known.state !== stored.state) {
      world.check(NEXT_STATES[known.state].includes(stored.state), 'An order only moves forward.', [
        known.state,
        stored,
      ]);
      const hasRunOut =
        world.latestNow >= stored.expiresAt || world.elapsed - known.madeAt >= known.lastsMs - A_MOMENT_MS;
      world.check(stored.state !== 'expired' || hasRunOut, 'No hold ends before its time.', stored);
      const isPayable = (payment) => payment.order === stored.id && payment.isShown && payment.state === 'open';
      const { provider } = this.#night;
      const isSafe =
        stored.state !== 'expired' || provider.hasFailedToClose || ![...provider.books.values()].some(isPayable);
      world.check(isSafe, 'No order expires while it can be paid.', stored);
      known.leftAt[known.state] = world.elapsed;
    }
    this.orders.set(stored.id, Object.assign(known, stored));
  }

  #checkNew(order) {
    const world = this.#world;
    const person = this.personIn(order.buyer);
    const asked = this.#asked.find(
      (each) =>
        !each.isUsed &&
        each.person === person &&
        each.sale === order.sale &&
        describe(each.lines) === describe(order.lines),
    );
    world.check(asked, 'No order is made unasked.', order);
    if (asked) asked.isUsed = true;
    const blockedForMs = world.elapsed - (person?.blockedAt ?? Infinity);
    world.check(blockedForMs < A_MOMENT_MS, 'A blocked mailbox buys nothing, however it is spelt.', order);
    const lastsMs = this.#night.sales[order.sale].holdSeconds * 1000;
    return { ...order, person, madeAt: world.elapsed, lastsMs, leftAt: {} };
  }

  #checkCounts() {
    const taking = [...this.orders.values()].filter(takesUnits);
    for (const { sale, item, stock, held, sold, limit } of this.items) {
      const ofSale = taking.filter((order) => order.sale === sale);
      const heldRows = unitsIn(
        ofSale.filter(({ state }) => state === 'held'),
        item,
      );
      const paidRows = unitsIn(ofSale, item) - heldRows;
      this.#world.check(heldRows + paidRows <= stock, 'Nothing is oversold.', { sale, item });
      this.#world.check(held === heldRows && sold === paidRows, 'The counts are those of the orders.', { sale, item });
      for (const person of new Set(ofSale.map((order) => order.person))) {
        const own = ofSale.filter((order) => order.person === person);
        const isWithin = unitsIn(own, item) <= limit && unitsIn(own) <= this.#night.sales[sale].limitPerBuyer;
        this.#world.check(isWithin, 'Nobody has more than their limit.', [sale, person?.name]);
      }
    }
  }

  /** Walks the raffle's line by the published formula. Whoever still waits ahead of a new winner cannot have been served. */
  #checkPlaces(before, drawKey) {
    const wasWaiting = ({ entry }) => before.entries.find((known) => known.entry === entry)?.state !== 'done';
    const winners = this.entries.filter((entry) => entry.state === 'done' && wasWaiting(entry));
    if (winners.length === 0) return;
    const rankOf = ({ latePlace, entrant }) =>
      latePlace
        ? `~${String(latePlace).padStart(6, '0')}`
        : createHmac('sha256', drawKey).update(entrant).digest('base64url');
    const line = this.entries.toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
    const free = before.items
      .filter(({ sale }) => sale === 'raffle')
      .map(({ stock, held, sold }) => stock - held - sold);
    for (const entry of line.slice(0, line.findLastIndex((each) => winners.includes(each)) + 1)) {
      const lines = entry.choice.split(' ').map((text) => text.split('x').map(Number));
      if (winners.includes(entry)) for (const [item, quantity] of lines) free[item] -= quantity;
      else if (entry.state === 'waiting' && !entry.person.wasBlocked) {
        const couldBeServed = lines.every(([item, quantity]) => quantity <= free[item]);
        this.#world.check(!couldBeServed, 'The place decides.', {
          passed: entry.person.name,
          by: winners.map(({ person }) => person.name),
        });
      }
    }
  }

  #checkMail({ to, subject }) {
    const world = this.#world;
    const person = this.personIn(to);
    world.check(
      world.elapsed - (person.erasedAt ?? Infinity) < A_MOMENT_MS,
      'Nobody is written to after their erasure.',
      subject,
    );
    const [what, sale] = subject.split(': ');
    const own = [...this.orders.values()].filter((order) => order.person === person && order.sale === sale);
    const isOrWasJust = (order) =>
      order.state === STATE_BY_SUBJECT[what] || world.elapsed - order.leftAt[STATE_BY_SUBJECT[what]] < A_MOMENT_MS;
    if (STATE_BY_SUBJECT[what]) world.check(own.some(isOrWasJust), 'No message is false.', [to, subject]);
    if (what === 'Not this time')
      world.check(
        own.every(({ madeAt }) => world.elapsed - madeAt < A_MOMENT_MS),
        'No winner is told that they lost.',
        to,
      );
  }
}
