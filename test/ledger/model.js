/** A sale as a plain list of orders, written from the API's rules and sharing no code with the ledger. */
export class Model {
  orders = new Map();

  constructor(stocks, itemLimit, saleLimit, maxUnpaid) {
    Object.assign(this, { stocks, itemLimit, saleLimit, maxUnpaid });
  }

  units(filter, states = ['held', 'paid']) {
    const matching = [...this.orders.values()].filter((order) => states.includes(order.state) && filter(order));
    return matching.reduce((sum, order) => sum + order.quantity, 0);
  }

  obstacle({ buyer, item, quantity }) {
    if (this.units((order) => order.buyer === buyer && order.item === item) + quantity > this.itemLimit)
      return 'limit_reached';
    if (this.units((order) => order.buyer === buyer) + quantity > this.saleLimit) return 'limit_reached';
    if (this.units((order) => order.item === item) + quantity > this.stocks[item]) return 'sold_out';
  }

  buy(id, wanted, now) {
    if (this.orders.has(id)) return this.orders.get(id).state;
    const left = [...this.orders.values()].filter(
      (o) => o.buyer === wanted.buyer && ['expired', 'cancelled'].includes(o.state),
    );
    const refusal = left.length >= this.maxUnpaid ? 'limit_reached' : this.obstacle(wanted);
    if (refusal) return refusal;
    this.orders.set(id, { ...wanted, state: 'held', endsAt: now + 10_000 });
    return 'held';
  }

  pay(order, reference) {
    if (order.payment) return order.payment === reference ? order.state : 'wrong_state';
    const keepsUnits = order.state === 'held' || (order.state === 'expired' && !this.obstacle(order));
    return Object.assign(order, { payment: reference, state: keepsUnits ? 'paid' : 'refund_due' }).state;
  }

  claim(order, reference, now) {
    const isLive = order.state === 'held' && order.endsAt > now;
    if (order.claim === reference && (isLive || order.state === 'paid')) return order.state;
    if (order.claim || !isLive) return 'wrong_state';
    return Object.assign(order, { claim: reference, endsAt: Math.max(order.endsAt, now + 20_000) }).state;
  }

  cancel(order, actor) {
    if (order.wasCancelled) return order.state;
    const isUnpaid = ['held', 'expired'].includes(order.state);
    const allowed = actor === 'shop' ? isUnpaid || order.state === 'paid' : isUnpaid && !order.claim;
    return allowed ? Object.assign(order, { state: 'cancelled', wasCancelled: true }).state : 'wrong_state';
  }

  refunded(order) {
    const isOwed = order.state.startsWith('refund') || (order.state === 'cancelled' && order.payment);
    return isOwed ? Object.assign(order, { state: 'refunded' }).state : 'wrong_state';
  }

  expire(now) {
    for (const order of this.orders.values())
      if (order.state === 'held' && order.endsAt <= now) order.state = 'expired';
  }

  setStock(item, stock) {
    if (stock < this.units((order) => order.item === item)) return 'stock_below_committed';
    this.stocks[item] = stock;
  }
}
