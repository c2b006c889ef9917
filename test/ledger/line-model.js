/** Keeps the books of a line in the plainest way, and shares no code with the product. Lines are `{ item, quantity }`. */
export class LineModel {
  /** Each buyer in the line has a place and a choice, and perhaps a turn, which they may have seen. */
  entries = new Map();
  orders = [];
  lastPlace = 0;

  constructor(stock) {
    this.stock = stock;
  }

  /** Counts the units of an item that neither an order nor a turn has. */
  unclaimed(item) {
    const taken = this.orders.filter(({ state }) => state === 'held' || state === 'paid');
    const turns = [...this.entries.values()].filter(({ turn }) => turn);
    const lines = [...taken, ...turns].flatMap((holder) => holder.lines).filter((line) => line.item === item);
    return lines.reduce((left, { quantity }) => left - quantity, this.stock[item]);
  }

  canServe(lines) {
    return lines.every(({ item, quantity }) => quantity <= this.unclaimed(item));
  }

  /** Lists the buyers who are there, wait, and could be served now. */
  servable(isThere) {
    return [...this.entries].filter(([buyer, { turn, lines }]) => !turn && isThere(buyer) && this.canServe(lines));
  }

  /** Lists the buyers with an earlier place who could be served now, and want an item that this entry does. */
  rivalsOf({ place, lines }) {
    const isRival = (other) =>
      other.place < place && other.lines.some(({ item }) => lines.some((line) => line.item === item));
    return this.servable(() => true)
      .filter(([, other]) => isRival(other))
      .map(([buyer]) => buyer);
  }

  choose(buyer, lines) {
    const entry = this.entries.get(buyer);
    if (!entry) this.entries.set(buyer, { place: ++this.lastPlace, lines });
    else if (JSON.stringify(entry.lines) !== JSON.stringify(lines)) Object.assign(entry, { lines, turn: undefined });
  }
}
