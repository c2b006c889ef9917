import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { readAhead } from '../runtime/read-ahead.ts';

/** A round with more requests than this is long enough for a newcomer to feel. */
const CROWD = 1000;
const MAX_WAITING = 20_000;
const CROWD_PATHS = /^\/(v1\/sales|s)\//;

/**
 * Keeps a crowd that is already connected from shutting new connections out. A round reads every connection but
 * accepts only a few. So when a crowded round leaves some unaccepted, the crowd's next requests wait, which makes the
 * rounds short, until no newcomer is left or as many have come in as there are requests waiting.
 */
export class Newcomers {
  readonly #acceptsPerRound: number;
  readonly #waiting: (() => void)[] = [];
  #round: { requests: number; accepted: number } | undefined;
  #wasCrowded = false;
  #haveRightOfWay = false;
  #letIn = 0;

  constructor(acceptsPerRound: number) {
    this.#acceptsPerRound = acceptsPerRound;
  }

  welcome(socket: Socket): void {
    this.#thisRound().accepted++;
    // The event loop would first read it two rounds from now.
    if (this.#wasCrowded) readAhead(socket);
  }

  /** For every request. If they do, it must `wait`. */
  goBefore({ socket, url = '' }: IncomingMessage): boolean {
    this.#thisRound().requests++;
    return (
      this.#haveRightOfWay && this.#waiting.length < MAX_WAITING && socket.bytesWritten > 0 && CROWD_PATHS.test(url)
    );
  }

  wait({ socket }: IncomingMessage, serve: () => void): void {
    // Whoever has hung up meanwhile has no address to be limited by, and could not be told of a win.
    this.#waiting.push(() => socket.writable && serve());
  }

  #thisRound() {
    if (this.#round) return this.#round;
    const round = { requests: 0, accepted: 0 };
    this.#round = round;
    setImmediate(() => this.#endRound(round.requests > CROWD, round.accepted));
    return round;
  }

  #endRound(wasCrowded: boolean, accepted: number): void {
    this.#round = undefined;
    this.#wasCrowded = wasCrowded;
    this.#letIn = this.#haveRightOfWay ? this.#letIn + accepted : 0;
    const areOwed = this.#haveRightOfWay ? this.#letIn < this.#waiting.length : wasCrowded;
    this.#haveRightOfWay = areOwed && accepted >= this.#acceptsPerRound;
    // The next round must end even if nothing happens in it.
    if (this.#haveRightOfWay) this.#thisRound();
    // Each by itself, so that promises settle between them as they do between reads.
    else for (const serve of this.#waiting.splice(0)) setImmediate(serve);
  }
}
