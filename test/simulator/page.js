import { FlashgateError } from '../../dist/client/http.js';
import { Waiter } from '../../dist/client/waiter.js';
import { watch } from '../../dist/client/watch.js';
import { ticketOf } from '../../dist/line/draw.js';
import * as request from './requests.js';

/** Caches a sale's status as nginx does, for up to two seconds. With `isCrowded`, a small line counts as a crowd. */
export function edgeOf(world, saleId, isCrowded = false) {
  const chance = world.chanceOf('edge');
  let [copy, freshUntil] = [undefined, 0];
  return () => {
    if (world.elapsed < freshUntil) return copy;
    freshUntil = world.elapsed + 1000 + chance.upTo(1000);
    copy = world.ask(request.status(saleId)).then((status) => {
      if (!status.code) return { ...status, isCrowded };
      freshUntil = 0;
      return undefined;
    });
    return copy;
  };
}

/** One buyer's page, which runs the product's own waiting loop on the virtual clock. */
export class Page {
  isHidden = false;
  /** Each request takes up to this long. */
  longestTripMs = 200;
  /** Counts the times that the page has read its place from the node. */
  looks = 0;
  isOpen = true;
  #asleep = undefined;
  #wake = () => {};

  constructor(world, edge, who, saleId) {
    Object.assign(this, { world, edge, who, saleId, chance: world.chanceOf(`page ${who.token}`) });
    this.waiter = new Waiter({
      readPlace: () => ++this.looks && this.#send(() => request.look(who, saleId, this.isHidden)),
      readExclusions: (initial) => this.#send(() => request.exclusions(saleId, initial)),
      workOutTicket: async (key, entrant) => ticketOf(key, entrant),
    });
  }

  get state() {
    return this.waiter.view?.state;
  }

  /** Polls until the page is closed. */
  async run() {
    const sleep = async (ms) => {
      await new Promise((resolve) => {
        this.#wake = resolve;
        this.world.sleep(Math.floor(ms * (1 + this.chance.fraction() / 3))).then(resolve);
      });
      await this.#asleep;
      return this.isOpen;
    };
    for await (const status of watch({ poll: () => this.#travel(this.edge), sleep, waiter: () => this.waiter }))
      this.status = status ?? this.status;
  }

  async sleepFor(ms) {
    this.#asleep = this.world.sleep(ms);
    await this.#asleep;
  }

  join(lines) {
    return this.#change(request.join(this.who, this.saleId, lines));
  }

  leave() {
    return this.#change(request.leave(this.who, this.saleId));
  }

  async #change(work) {
    const answer = await this.waiter
      .change(() => this.#send(() => work))
      .catch((error) => (error.code ? error : Promise.reject(error)));
    if (this.waiter.pollsQuickly) this.#wake();
    return answer;
  }

  async #send(workOf) {
    const isShed = this.world.isOverloaded && this.chance.happens(0.5);
    const answer = await this.#travel(() =>
      isShed ? { code: 'overloaded', retryAfterSeconds: 1 + this.chance.upTo(4) } : this.world.ask(workOf()),
    );
    if (!answer.code) return answer;
    throw Object.assign(new FlashgateError(answer.code, answer.code, 0, answer.retryAfterSeconds), {
      place: answer.place,
    });
  }

  async #travel(send) {
    await this.world.sleep(this.chance.upTo(this.longestTripMs / 2));
    const answer = await send();
    if (this.longestTripMs > 200) await this.world.sleep(this.chance.upTo(this.longestTripMs / 2));
    return answer;
  }
}
