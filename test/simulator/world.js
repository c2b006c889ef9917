import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { createClock } from '@sinonjs/fake-timers';
import { FEATURES } from '../../dist/app/features.js';
import { startNode } from '../../dist/app/node.js';
import { Refused, refuse } from '../../dist/contract/refusals.js';
import { steadyClock } from '../../dist/platform/clock.js';
import { readConfig } from '../../dist/platform/config.js';
import { Outage, Overload } from '../../dist/platform/errors.js';
import { ensureSecrets, keyringsOf } from '../../dist/platform/secrets.js';
import { KEYS } from '../support/flashgate.js';
import { chanceOf } from './chance.js';
import { SimulatedDatabase } from './database.js';

const START = Date.parse('2030-01-01T12:00:00Z');
const LONGEST_NIGHT_MS = 40 * 86_400_000;
const DOUBTED_FOR_MS = 120_000;
const UNAVAILABLE = refuse('unavailable');
const ENV = {
  ...KEYS,
  FLASHGATE_DATA_DIR: '/nowhere',
  FLASHGATE_WEBHOOK_URL: 'http://shop.invalid/events',
  FLASHGATE_WEBHOOK_SECRET: `whsec_${btoa('a webhook secret only for the simulator')}`,
};
/** These only gather figures. They would be most of a night's work, so alerts are checked when someone asks. */
const LEFT_OUT = ['alerts', 'live report', 'refusal counts', 'hot keys'];

// An import takes real time, and nothing in a night may.
for (const feature of Object.values(FEATURES)) {
  const module = await feature.load();
  feature.load = async () => module;
}

export class BrokenPromise extends Error {}

/** Holds one node with all its real features, in one thread and on a virtual clock. One seed decides everything. */
export class World {
  /** The stand-ins for what is outside a node: `mailer`, `providers`, `beacon` and `postWebhook`. */
  outside = {};
  /** If this is set, the node dies after so many more beginnings and ends of transactions. */
  transactionsToLive = undefined;
  /** The system's time is off by this much just now. */
  passingStepMs = 0;
  /** Says whether the node runs the job with this name. */
  runsJob = (name) => !LEFT_OUT.includes(name);
  /** The node says that it sheds load. */
  isOverloaded = false;
  app = undefined;
  #machine;
  #history = createHash('sha256');
  #corrections = [];
  #life = undefined;
  #fault = undefined;

  constructor(seed, onNote = () => {}, start = START) {
    this.#machine = createClock(start, Infinity);
    this.seed = seed;
    this.onNote = onNote;
    this.database = new SimulatedDatabase(this);
  }

  chanceOf(name) {
    return chanceOf(this.seed, name);
  }

  /** This is the true time. */
  get now() {
    return this.#machine.now - this.passingStepMs;
  }

  get elapsed() {
    return Math.round(this.#machine.performance.now());
  }

  sleep(ms) {
    return new Promise((resolve) => this.#machine.setTimeout(resolve, Math.max(0, ms)));
  }

  stepClock(ms) {
    this.#machine.setSystemTime(this.#machine.now + ms);
  }

  /** Sets the system's time for good. */
  correctClock(ms) {
    this.stepClock(ms);
    this.#corrections.push({ ms, at: this.elapsed });
  }

  /** A node cannot tell a correction from a passing step at once, so for a while it may rightly be this far on. */
  get latestNow() {
    const doubted = this.#corrections.filter(({ ms, at }) => ms < 0 && this.elapsed - at < DOUBTED_FOR_MS);
    return doubted.reduce((now, { ms }) => now - ms, this.now);
  }

  note(...what) {
    const line = `${(this.elapsed / 1000).toFixed(3)} ${what.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join(' ')}`;
    this.#history.update(line);
    this.onNote(line);
  }

  /** Two runs with the same history have the same digest. */
  get digest() {
    return this.#history.copy().digest('hex').slice(0, 16);
  }

  /** Ends the run if a promise does not hold. It does not throw, because the product would catch that. */
  check(holds, promise, facts = '') {
    if (!holds) this.#fault ??= new BrokenPromise(`${promise} ${JSON.stringify(facts)}`);
  }

  /** Lets an actor go on beside the others. */
  spawn(script) {
    return script().catch((error) => {
      this.#fault ??= error;
    });
  }

  /** Starts the node, runs a script to its end, and moves the time on whenever everything waits. */
  async play(script) {
    let isOver = false;
    void this.spawn(() => this.start().then(script)).then(() => (isOver = true));
    try {
      for (await setImmediate(); !isOver && !this.#fault; await setImmediate()) {
        this.check(this.#machine.countTimers() > 0 && this.elapsed < LONGEST_NIGHT_MS, 'The night ends.');
        this.#machine.next();
      }
      if (this.#fault) throw this.#fault;
    } finally {
      await this.database.close();
    }
  }

  /** Tries until the node has started, as a supervisor would. */
  async start() {
    while (!this.app) {
      // A node that started during a step would take that time for the right one.
      if (this.passingStepMs === 0) await this.#tryToStart();
      if (!this.app) await this.sleep(1000);
    }
  }

  /** Ends the node at once, as `kill -9` does. */
  kill() {
    this.note('the node dies');
    this.app = this.transactionsToLive = undefined;
    this.#life.isOver = true;
    for (const fail of this.#life.requests) fail(UNAVAILABLE);
  }

  /** Makes one request of the node. It gives the result or the refusal, which is `unavailable` if no answer came. */
  async ask(work) {
    const { app } = this;
    if (!app) return UNAVAILABLE;
    const { requests } = this.#life;
    const refusalOf = (error) => {
      if (error instanceof Refused) return error.refusal;
      return error instanceof Outage || error instanceof Overload ? UNAVAILABLE : Promise.reject(error);
    };
    let answer;
    return new Promise((resolve, reject) => {
      answer = resolve;
      requests.add(answer);
      Promise.resolve(app).then(work).catch(refusalOf).then(resolve, reject);
    }).finally(() => requests.delete(answer));
  }

  /** Repeats a request until it has an answer, as the client does. */
  async insist(work) {
    for (;;) {
      const answer = await this.ask(work);
      if (answer?.code !== 'unavailable' && answer?.code !== 'rate_limited') return answer;
      await this.sleep((answer.retryAfterSeconds ?? 1) * 1000);
    }
  }

  /** Gives what `look` finds, as soon as that is anything, or undefined if the time runs out first. */
  async until(look, withinMs, everyMs = 1000) {
    for (const deadline = this.elapsed + withinMs; ; await this.sleep(everyMs)) {
      const found = await look();
      if (found || this.elapsed >= deadline) return found || undefined;
    }
  }

  async #tryToStart() {
    const life = { isOver: false, requests: new Set() };
    life.mayEnd = () => this.app && !life.isOver && this.transactionsToLive-- === 0 && this.kill();
    this.#life = life;
    const machine = this.#machine;
    const whileAlive = (schedule) => (callback, ms) => schedule(() => life.isOver || callback(), ms);
    const timers = { setTimeout: whileAlive(machine.setTimeout), setImmediate: whileAlive(machine.setTimeout) };
    const config = readConfig(ENV);
    const secrets = ensureSecrets(config, ENV);
    // The product logs a bug where nobody could be told of it.
    const failOnBug = ({ err }) => (this.#fault ??= err);
    const node = await startNode({
      config,
      secrets,
      keyrings: keyringsOf(secrets, ENV),
      clock: steadyClock({ ...machine, ...timers }),
      chance: this.chanceOf(`node ${this.elapsed}`),
      log: { info() {}, warn: failOnBug, error: failOnBug },
      shedder: { mustShed: () => false, isUnderPressure: () => this.isOverloaded },
      database: this.database.connect(life),
      publicUrl: () => 'http://flashgate.invalid',
      providers: { ready: new Map(), faults: new Map(), unset: [] },
      postWebhook: async () => ({ isDelivered: true, status: 200, result: '', retryAfterSeconds: 0 }),
      ...this.outside,
    }).catch((error) => (error instanceof Outage ? undefined : Promise.reject(error)));
    life.isOver = !node;
    node?.scheduler.start(node.jobs.filter(({ name }) => this.runsJob(name)));
    this.app = node?.app;
  }
}
