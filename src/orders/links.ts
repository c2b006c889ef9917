import type { Clock } from '../platform/clock.ts';
import { Hs256 } from '../platform/hs256.ts';
import { deriveKeys, type Keyring } from '../platform/secrets.ts';

const PREFIX = 'order_';
/** The buyer comes back from paying with the same link, and must be able to see how it ended. */
const OUTLASTS_HOLD_MS = 3_600_000;

/** A link's token lets another browser see and pay one order. It names no buyer, and opens nothing else. */
export class OrderLinks {
  readonly #tokens: Hs256;
  readonly #clock: Clock;

  constructor(secret: Keyring, clock: Clock) {
    this.#tokens = new Hs256(...deriveKeys(secret, 'order links'));
    this.#clock = clock;
  }

  issue(orderId: string, holdEndsAt: number): string {
    return PREFIX + this.#tokens.sign({ sub: orderId, exp: Math.ceil((holdEndsAt + OUTLASTS_HOLD_MS) / 1000) });
  }

  opens(token: string | undefined, orderId: string): boolean {
    const claims = token?.startsWith(PREFIX) ? this.#tokens.verify(token.slice(PREFIX.length)) : undefined;
    return claims?.sub === orderId && this.#clock.now() < Number(claims.exp) * 1000;
  }
}
