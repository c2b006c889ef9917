// The monkey uses a sale's page as an impatient person would, while the sale changes and requests fail.

import { setTimeout as sleep } from 'node:timers/promises';
import { chanceOf } from '../simulator/chance.js';
import { inSeconds } from './driver.js';

const DEEDS_PER_SEED = 14;
const SKUS = ['M', 'L'];

/** Runs in the page, and tells the monkey of each control that acts. */
function reportTaps() {
  function report({ target, timeStamp }) {
    if (!target.closest('a, button:not([aria-disabled="true"])')) return;
    window.noteTap({
      label: target.textContent,
      total: document.querySelector('.action .line')?.textContent,
      timeStamp,
    });
  }
  document.addEventListener('click', report, true);
}

/** Runs in the page, and takes the rule for taps out. */
function removeTapRule() {
  Element.prototype.toggleAttribute = () => false;
}

export class Monkey {
  /** Lists what went wrong. */
  faults = [];
  /** Holds what the page showed as the total each time that the monkey meant to buy or enter. */
  meant = [];
  log = [];
  #failing = 0;
  #aim = undefined;

  constructor(seed, storefront, page) {
    this.chance = chanceOf(seed, 'monkey');
    this.network = chanceOf(seed, 'network');
    this.storefront = storefront;
    this.page = page;
    this.buyer = `monkey-${seed}`;
  }

  async play({ hasTapRule = true } = {}) {
    const { chance, page, storefront } = this;
    const entry = chance.pick(['raffle', 'room', 'room', 'direct', 'pass']);
    const items = SKUS.map((sku) =>
      storefront.pair({ sku, name: `Size ${sku}`, stock: 1 + chance.upTo(3), limitPerBuyer: 3 }),
    );
    this.document = {
      entry,
      opensAt: inSeconds(entry === 'raffle' || (entry === 'room' && chance.happens(0.3)) ? 3000 : -60),
      room: { turnSeconds: 3000 },
      checkoutUrl: undefined,
      maxUnpaidPerBuyer: 50,
      items,
    };
    this.sale = await storefront.drop(this.document);
    await page.exposeFunction('noteTap', (tap) => this.#noteTap(tap));
    await page.addInitScript(reportTaps);
    if (!hasTapRule) await page.addInitScript(removeTapRule);
    await page.route('**/v1/**', (route) => this.#carry(route).catch(() => {}));
    await this.signIn();
    await this.pick();

    const deeds = [
      ...Array(7).fill('tapMain'),
      'tapAny',
      'tapAny',
      'pick',
      'pick',
      'edit',
      'edit',
      'edit',
      'fail',
      'fail',
    ];
    for (let count = 0; count < DEEDS_PER_SEED; count++) {
      const deed = chance.pick([...deeds, 'reload', 'goBack', 'goOffline', 'hide']);
      this.log.push(deed);
      await this[deed]();
      // A turn shows only with the next poll.
      await sleep(chance.upTo(entry === 'room' && deed === 'tapMain' ? 2500 : 250));
    }
    this.#failing = 0;
    await page.context().setOffline(false);
    await this.save({ draft: false });
    await this.sale.post('resume');
  }

  async signIn() {
    await this.storefront.visit(this.sale, this.buyer, this.page).catch(() => {});
  }

  async save(fields) {
    const { status } = await this.sale.save({ ...this.document, ...fields });
    if (status === 200) Object.assign(this.document, fields);
  }

  async pick() {
    const size = this.page.getByRole('radio', { name: `Size ${this.chance.pick(SKUS)}` });
    await size.check({ timeout: 1500 }).catch(() => {});
  }

  async tapMain() {
    if (await this.page.getByRole('link', { name: /^Sign in/ }).count()) return this.signIn();
    return this.#tap(this.page.locator('.action > button').last());
  }

  async tapAny() {
    const names = /^(Cancel order|Sign out|Stop|Withdraw my entry|Buy more|Leave the line|Wait for .* instead)$/;
    const controls = await this.page.getByRole('button', { name: names }).all();
    if (controls.length > 0) await this.#tap(this.chance.pick(controls));
  }

  /** The monkey reads a control, and taps it once or twice. Only the first tap is meant, and only for what it read. */
  async #tap(control) {
    const { page, chance } = this;
    const [isDouble, gapMs] = [chance.happens(0.7), 40 + chance.upTo(160)];
    const found = await control
      .click({ trial: true, timeout: 1200 })
      .then(() => control.boundingBox({ timeout: 300 }))
      .catch(() => null);
    if (!found) return;
    const point = [found.x + found.width / 2, found.y + found.height / 2];
    this.#aim = {};
    await page.mouse.click(...point);
    if (isDouble) await sleep(gapMs).then(() => page.mouse.click(...point));
    await page.evaluate(() => 0).catch(() => {});
  }

  #noteTap(tap) {
    this.log.push(`tapped ${tap.label}`);
    const { first = tap } = this.#aim ?? {};
    this.#aim = { first };
    // A machine that stalls can stretch a double tap into two taps, and then the second counts as meant.
    const isUnmeant = tap.label !== first.label && tap.timeStamp - first.timeStamp < 400;
    if (isUnmeant) this.faults.push(`A double tap on "${first.label}" hit "${tap.label}".`);
    else if (/^(Buy now|Buy Size .*|Enter the raffle|Change my entry)$/.test(tap.label)) this.meant.push(tap.total);
  }

  async edit() {
    const { chance, sale, document, buyer } = this;
    const { flashgate } = this.storefront;
    const withItem = (fields) => ({
      items: document.items.map((item) => (chance.happens(0.5) ? { ...item, ...fields } : item)),
    });
    const held = (await sale.ordersOf(buyer))?.find(({ state }) => state === 'held');
    const edits = {
      price: () => this.save(withItem({ price: String(100 - this.log.length) })),
      stock: () => this.save(withItem({ stock: chance.upTo(4) })),
      pause: () => sale.post('pause'),
      resume: () => sale.post('resume'),
      draft: () => this.save({ draft: !document.draft }),
      draw: () => this.save({ opensAt: inSeconds(-1) }),
      settle: () => held && (chance.happens(0.7) ? flashgate.pay(held) : flashgate.shop('POST', `${held.id}/cancel`)),
      rival: async () => {
        const [rival, lines] = [`rival-${this.log.length}`, [{ sku: chance.pick(SKUS) }]];
        const { body } = await (document.entry === 'raffle' || document.entry === 'room'
          ? sale.choose(rival, lines)
          : sale.buyInTurn(rival, { lines }));
        if (body.state === 'held' && chance.happens(0.5)) await flashgate.pay(body);
      },
    };
    const name = chance.pick([...Object.keys(edits), 'draw', 'settle', 'resume', 'resume']);
    this.log.push(name);
    await edits[name]();
  }

  fail() {
    this.#failing = 1 + this.chance.upTo(3);
  }

  async #carry(route) {
    if (this.#failing === 0) return route.continue();
    this.#failing--;
    const how = this.network.pick(['lost', 'answer lost', 'busy', 'slow']);
    if (how === 'busy') return route.fulfill({ status: 503, body: 'Service unavailable' });
    if (how === 'slow') return sleep(700).then(() => route.continue());
    if (how === 'answer lost') await route.fetch();
    return route.abort();
  }

  async reload() {
    await this.page.context().setOffline(false);
    await this.page.reload().catch(() => {});
  }

  async goBack() {
    const { page } = this;
    await page.context().setOffline(false);
    await page
      .goto(`${this.storefront.url}/s/`)
      .then(() => page.goBack())
      .catch(() => {});
  }

  async goOffline() {
    await this.page.context().setOffline(true);
    await this.#tap(this.page.locator('.action > button').last());
    await this.page.context().setOffline(false);
  }

  async hide() {
    for (const value of [true, false]) {
      const setHidden = (hidden) => {
        Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      };
      await this.page.evaluate(setHidden, value).catch(() => {});
      await sleep(this.chance.upTo(400));
    }
  }

  /** Compares what the page says with the ledger, and lists the differences. */
  async untruths() {
    const { page, sale, buyer, document } = this;
    // A trip that was cut short leaves the monkey on the list of sales, or on the browser's own page for being offline.
    if (!page.url().includes(sale.id)) await this.signIn();
    // A reload during a draft gives the page for a missing sale, and someone who has signed out signs in again.
    if (await page.getByText(/^(There is no such sale|Sign in to .*)$/).count())
      await this.signIn().then(() => page.reload());
    const [orders, status, place] = await Promise.all([sale.ordersOf(buyer), sale.status(), sale.placeOf(buyer)]);
    const text = await page.locator('.offer').innerText({ timeout: 3000 });
    const says = (sentence) => text.search(sentence) >= 0;
    const states = status.items.map(({ state }) => state);
    const HEADLINES = {
      held: 'It is yours. Pay to keep it.',
      paid: 'Paid. It is yours.',
      cancelled: 'This order was cancelled.',
    };
    const shown = await page.locator('.order h2').allTextContents();
    const canGoOn = (await page.locator('.action > button:not([aria-disabled="true"]), .picker:enabled').count()) > 0;
    const taken = (sku) => orders.filter((order) => order.sku === sku && order.state !== 'cancelled').length;
    const isDone = states.every((state) => state === 'sold_out') || SKUS.every((sku) => taken(sku) === 3);
    const isRaffle = document.entry === 'raffle';
    const checks = {
      'The orders are not those of the ledger.':
        String(shown) === String(orders.toReversed().map(({ state }) => HEADLINES[state])),
      'It still speaks of a trouble.': !says(
        /paused|connection|cannot re|taken this sale down|Still trying|One moment|Checking|Stopping/i,
      ),
      'It says "sold out" falsely.':
        !says(/Everything here has been paid|Nothing is on sale/) || states.every((state) => state === 'sold_out'),
      'It says "all held" falsely.': !says(/All are held/) || !states.includes('available'),
      'It is wrong about the entry.':
        says(/You have entered|not won so far|Not this time|You are in (line|the draw)/) ===
        (place.state === 'waiting' && (isRaffle || !isDone)),
      'It is wrong about the turn.': says(/It is your turn/) === (place.state === 'called'),
      'It is wrong about the result.':
        says(/Not this time/) === (isRaffle && place.state === 'waiting' && Boolean(place.hasLost || isDone)),
      'Its price is old.':
        !says(/Total: Size/) ||
        document.items.some(({ name, price }) => says(new RegExp(`${name} × 1\\s+\\$${price}\\b`))),
      'There is no way on.': canGoOn || isDone || (isRaffle && orders.length > 0),
    };
    return [...Object.keys(checks).filter((fault) => !checks[fault]), ...this.#unasked(orders)].map(
      (fault) => `${fault}\n${text}`,
    );
  }

  /** Each order must have had a tap of its own, with its size on the screen, and its price unless a raffle's has fallen. */
  #unasked(orders) {
    const meant = [...this.meant];
    return orders.flatMap(({ lines: [{ name }], total }) => {
      const seen = `Total: ${name} × 1$${this.document.entry === 'raffle' ? '' : Number(total)}`;
      const index = meant.findIndex((shown) => shown?.startsWith(seen));
      return index >= 0 && meant.splice(index, 1) ? [] : `An order was not asked for: ${seen}.`;
    });
  }
}
