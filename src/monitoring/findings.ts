import ipaddr from 'ipaddr.js';
import type { Alert } from '../contract/admin-views.ts';
import type { Breaker } from '../platform/breaker.ts';
import type { Clock } from '../platform/clock.ts';

const PROXY_ALERT_LASTS_MS = 300_000;

/** The causes for alerts that only this node can see. */
export class Findings {
  readonly #breakers: Breaker[];
  readonly #clock: Clock;
  #proxy = '';
  #proxySeenAt = -Infinity;

  constructor(breakers: Breaker[], clock: Clock) {
    this.#breakers = breakers;
    this.#clock = clock;
  }

  noteUntrustedProxy(peer: string): void {
    this.#proxy = peer;
    this.#proxySeenAt = this.#clock();
  }

  list(): Alert[] {
    const findings = this.#breakers
      .filter(({ isOpen }) => isOpen)
      .map(({ name }): Alert => ({ kind: 'outage', subject: name, detail: `${name} cannot be reached.` }));
    if (this.#clock() - this.#proxySeenAt > PROXY_ALERT_LASTS_MS) return findings;
    // A public address may be a buyer's own, and alerts are logged.
    const isPrivate = ipaddr.parse(this.#proxy.replace('/64', '')).range() !== 'unicast';
    const detail =
      `X-Forwarded-For from an untrusted peer at ${isPrivate ? this.#proxy : 'a public address'} is ignored, so all ` +
      'buyers behind it share one limit. If it is your proxy, add it to FLASHGATE_TRUSTED_PROXIES.';
    return [...findings, { kind: 'untrusted_proxy', subject: '', detail }];
  }
}
