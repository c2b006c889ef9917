// This stands in for WooCommerce's REST API, as far as Flashgate and its tests use it. test/woocommerce runs the same cases
// against it and against a real site, which keeps the two alike.

const money = (amount) => (Math.round(amount * 100 + 1e-6) / 100).toFixed(2);
const sum = (amounts) => amounts.reduce((total, amount) => total + Number(amount), 0);
const REDUCING = ['on-hold', 'processing', 'completed'];
const KINDS = ['line_items', 'fee_lines', 'shipping_lines'];

const refusal = (status, code, message) =>
  Object.assign(new Error(message), { status, code: `woocommerce_rest_${code}` });
export const metaOf = ({ meta_data }, key) => meta_data.find((meta) => meta.key === key)?.value;

function setMeta(owner, changes = []) {
  owner.meta_data = [...owner.meta_data.filter(({ key }) => !changes.some((change) => change.key === key)), ...changes];
}

export class WooCommerceModel {
  products = new Map();
  orders = new Map();
  /** Only this gateway can refund. */
  gateway = 'card';
  #rates = [];
  #lastId = 0;
  #now;
  #url;

  constructor(now, url) {
    this.#now = () => new Date(now()).toISOString().slice(0, 19);
    this.#url = url;
  }

  answer({ method, route, query = {}, json = {} }) {
    try {
      return { status: method === 'POST' ? 201 : 200, text: JSON.stringify(this.#work(method, route, query, json)) };
    } catch (error) {
      if (!error.status) throw error;
      return { status: error.status, text: JSON.stringify({ code: error.code, message: error.message }) };
    }
  }

  #work(method, route, query, json) {
    const id = Number(/\d+/.exec(route)?.[0]);
    const find = (things, kind) => things.get(id) ?? refuse(404, `${kind}_invalid_id`, 'Invalid ID.');
    const [product, order] = [() => find(this.products, 'product'), () => find(this.orders, 'shop_order')];
    const products = [...this.products.values()].map((each) => this.viewProduct(each));
    const work = {
      'GET data/currencies/current': () => ({ code: 'GBP' }),
      'GET data/countries/GB': () => ({ code: 'GB', states: [] }),
      'GET data/countries/US': () => ({ code: 'US', states: [{ code: 'CA', name: 'California' }] }),
      'POST taxes': () => this.#rates[this.#rates.push({ id: ++this.#lastId, ...json }) - 1],
      'POST products': () => this.addProduct(json),
      'POST products/#/variations': () =>
        this.addProduct({ ...json, type: 'variation', parent_id: id, name: json.attributes[0].option }),
      'GET products': () =>
        products.filter(({ id, type, name }) =>
          query.sku
            ? query.sku.split(',').includes(this.products.get(id).sku)
            : type !== 'variation' && name.includes(query.search),
        ),
      'GET products/#': () => this.viewProduct(product()),
      'GET products/#/variations': () => products.filter(({ parent_id }) => parent_id === id),
      'GET orders': () => this.#listOrders(query),
      'POST orders': () => this.changeOrder(this.#newOrder(), json),
      'GET orders/#': order,
      'PUT orders/#': () => this.changeOrder(order(), json),
      'GET orders/#/refunds': () => order().refunds,
      'POST orders/#/refunds': () => this.refund(order(), json),
    }[`${method} ${route.replace(/\d+/, '#')}`];
    return work ? work() : refuse(404, 'no_route', `${method} ${route} is not in the stand-in.`);
  }

  addProduct({ regular_price, ...fields }) {
    const usual = { type: 'simple', parent_id: 0, sku: '', manage_stock: false, backorders_allowed: false };
    this.products.set(++this.#lastId, { ...usual, id: this.#lastId, price: regular_price ?? '', ...fields });
    return this.products.get(this.#lastId);
  }

  /** A variation shows its parent's SKU and count unless it has its own. */
  viewProduct(product) {
    const parent = this.products.get(product.parent_id);
    const shared = !product.manage_stock &&
      parent?.manage_stock && { manage_stock: 'parent', stock_quantity: parent.stock_quantity };
    return { ...product, sku: product.sku || (parent?.sku ?? ''), ...shared };
  }

  #listOrders({ created_via, status = 'any', modified_after = '', page = 1, per_page = 10 }) {
    return [...this.orders.values()]
      .filter((order) => (status === 'any' ? order.status !== 'checkout-draft' : order.status === status))
      .filter(
        (order) => (!created_via || order.created_via === created_via) && order.date_modified_gmt > modified_after,
      )
      .sort((a, b) => b.date_modified_gmt.localeCompare(a.date_modified_gmt))
      .slice((page - 1) * per_page, page * per_page);
  }

  #newOrder() {
    const id = ++this.#lastId;
    const lists = Object.fromEntries([...KINDS, 'meta_data', 'refunds'].map((name) => [name, []]));
    const order = { id, status: 'pending', date_paid_gmt: null, payment_url: `${this.#url}/pay?id=${id}`, ...lists };
    this.orders.set(id, order);
    return order;
  }

  changeOrder(order, { status, set_paid, meta_data, line_items, fee_lines, shipping_lines, ...fields }) {
    Object.assign(order, fields, { date_modified_gmt: this.#now() });
    setMeta(order, meta_data);
    for (const [kind, changes] of Object.entries({ line_items, fee_lines, shipping_lines }))
      for (const change of changes ?? []) this.#changeLine(order, kind, change);
    this.#addUp(order);
    if (status) this.#setStatus(order, status);
    if (set_paid && ['pending', 'failed'].includes(order.status)) this.pay(order);
    return order;
  }

  /** A gateway's word counts for a cancelled order too. */
  pay(order) {
    this.changeOrder(order, { status: 'processing', payment_method: order.payment_method ?? this.gateway });
  }

  #changeLine(order, kind, { id = ++this.#lastId, meta_data, ...fields }) {
    if (!order[kind].some((line) => line.id === id)) order[kind].push({ id, meta_data: [] });
    const line = Object.assign(
      order[kind].find((each) => each.id === id),
      fields,
    );
    line.net = fields.total ?? line.net;
    setMeta(line, meta_data);
    if (kind === 'line_items' && REDUCING.includes(order.status))
      this.#reduce(line, line.quantity && line.quantity - Number(metaOf(line, '_restock_refunded_items') ?? 0));
    if (line.quantity === 0 || line.name === null) order[kind] = order[kind].filter((other) => other !== line);
  }

  #reduce(line, units) {
    const own = this.products.get(line.variation_id || line.product_id);
    const counted = own.manage_stock ? own : this.products.get(own.parent_id);
    if (!counted?.manage_stock) return;
    counted.stock_quantity -= units - Number(metaOf(line, '_reduced_stock') ?? 0);
    setMeta(line, [{ key: '_reduced_stock', value: String(units) }]);
  }

  /** A line and its tax are rounded apart. */
  #addUp(order) {
    const { country, state = '' } = order.shipping ?? order.billing ?? {};
    const rates = this.#rates.filter((rate) => rate.country === country && (!rate.state || rate.state === state));
    const lines = KINDS.flatMap((kind) => order[kind]);
    for (const line of lines) {
      line.taxes = (line.tax_status === 'none' ? [] : rates).map(({ id, rate }) => ({
        id,
        total: money((line.net * rate) / 100),
      }));
      line.total = money(line.net);
    }
    order.tax_lines = rates.map(({ id, rate }) => ({ rate_id: id, rate_percent: Number(rate), compound: false }));
    order.total_tax = money(sum(lines.flatMap(({ taxes }) => taxes.map(({ total }) => total))));
    order.total = money(sum(lines.map(({ total }) => total)) + Number(order.total_tax));
  }

  #setStatus(order, status) {
    if (status === order.status) return;
    order.status = status;
    if (status === 'completed' || (status === 'processing' && order.payment_method !== 'cod'))
      order.date_paid_gmt ??= this.#now();
    const isReduced =
      REDUCING.includes(status) || (!['pending', 'cancelled'].includes(status) && Boolean(order.isReduced));
    if (isReduced !== Boolean(order.isReduced))
      for (const line of order.line_items) this.#reduce(line, isReduced ? line.quantity : 0);
    order.isReduced = isReduced;
  }

  refund(order, { amount, reason = '', api_refund = true, api_restock = true, line_items = [] }) {
    const left = Number(money(order.total - sum(order.refunds.map((each) => each.amount))));
    if (Number(amount) > left) refuse(500, 'cannot_create_order_refund', 'Invalid refund amount.');
    if (api_refund && order.payment_method !== this.gateway)
      refuse(
        500,
        'cannot_create_order_refund',
        'The payment gateway for this order does not support automatic refunds.',
      );
    order.refunds.push({
      id: ++this.#lastId,
      amount,
      reason,
      refunded_payment: api_refund,
      date_created_gmt: this.#now(),
    });
    for (const { id, quantity } of api_restock ? line_items : []) {
      const line = order.line_items.find((each) => each.id === id);
      this.#reduce(line, metaOf(line, '_reduced_stock') - quantity);
    }
    this.changeOrder(order, Number(amount) === left ? { status: 'refunded' } : {});
    return order.refunds.at(-1);
  }
}

function refuse(status, code, message) {
  throw refusal(status, code, message);
}
