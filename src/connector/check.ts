// This is the one check at a site's door. Flashgate runs it for a proxy, and `flashgate/site` runs it in the site itself.

import { isHolding, type SiteRules } from '../contract/site-rules.ts';
import { addressOn, isOpenPath, splitTicket } from './addresses.ts';
import { ANY_TRIP, isTicketFor, newNonce, type SiteKeys, tripOf } from './signatures.ts';

const MINUTE_MS = 60_000;
/** However active a visitor is, they queue again after this. */
const LONGEST_VISIT_MS = 120 * MINUTE_MS;
/** A form that took long to fill in is still let through for this long. */
const GRACE_MS = 10 * MINUTE_MS;
/** The cookie also holds the place of a visitor who waits, so it outlives any wait. */
const COOKIE_SECONDS = 7 * 86_400;
const CRAWLER = /bot\/|spider|crawler/i;

export interface Knock {
  method: string;
  isHttps: boolean;
  host: string;
  /** This is the path and the query, as they were sent. */
  uri: string;
  header(name: 'cookie' | 'accept' | 'sec-fetch-dest' | 'user-agent'): string | null | undefined;
}

export type Verdict = { cookie?: string } & (
  | { kind: 'pass' }
  | { kind: 'redirect'; location: string }
  | { kind: 'refuse'; text: string }
);

export const PASS: Verdict = { kind: 'pass' };

interface Visit {
  nonce: string;
  until: number;
  endsAt: number;
  idleMs: number;
}

const isReading = ({ method }: Knock) => method === 'GET' || method === 'HEAD';

/** A search engine is told to come back later, so that it never takes the queue for the page. */
function isPageLoad(knock: Knock): boolean {
  const destination = knock.header('sec-fetch-dest');
  const wantsPage = destination
    ? destination === 'document'
    : (knock.header('accept') ?? 'text/html').includes('text/html');
  return isReading(knock) && wantsPage && !CRAWLER.test(knock.header('user-agent') ?? '');
}

export class SiteCheck {
  readonly #id: string;
  readonly #keys: SiteKeys;
  /** Its groups are the nonce and, once the visitor has been let in, the three times of their visit and a signature. */
  readonly #cookie: RegExp;

  constructor(id: string, keys: SiteKeys) {
    this.#id = id;
    this.#keys = keys;
    this.#cookie = new RegExp(
      `(?:^|[;,] ?)flashgate_${id.replaceAll('.', '\\.')}=([\\da-f]{32})(?:\\.(\\d+)\\.(\\d+)\\.(\\d+)\\.(\\w+))?`,
    );
  }

  /** Lets a visitor through by their cookie alone. If this gives nothing, `byRules` decides. */
  byCookie(knock: Knock, now: number): Verdict | undefined {
    const visit = this.#visitOf(knock, now);
    if (!visit || knock.uri.includes('flashgate=')) return undefined;
    const until = Math.min(now + visit.idleMs, visit.endsAt);
    // Most answers go out without a cookie, which would stop a cache from keeping them.
    const isDue = until > visit.until && (until === visit.endsAt || until - visit.until > visit.idleMs / 10);
    return isDue ? { kind: 'pass', cookie: this.#signed(knock, { ...visit, until }) } : PASS;
  }

  byRules(rules: SiteRules, knock: Knock, now: number): Verdict {
    const { uri, ticket } = splitTicket(knock.uri);
    // The scheme does not count, because TLS may have ended in front of the connector.
    const origin = rules.origins.find((each) => each.endsWith(`//${knock.host.toLowerCase()}`));
    const to = origin && addressOn(origin, uri);
    const nonce = this.#cookie.exec(knock.header('cookie') ?? '')?.[1] ?? newNonce();
    const trip = tripOf(nonce);
    const isBack = to && ticket !== undefined && isReading(knock);

    // A visit that began before the queue holds would otherwise last through the opening.
    const trips = now < rules.holdsFrom ? [ANY_TRIP] : [trip, ANY_TRIP];
    if (isBack && trips.some((each) => isTicketFor(this.#keys, each, ticket, now))) {
      const idleMs = rules.idleMinutes * MINUTE_MS;
      const visit = { nonce, until: now + idleMs, endsAt: now + LONGEST_VISIT_MS, idleMs };
      return { kind: 'redirect', location: to, cookie: this.#signed(knock, visit) };
    }
    if (!isHolding(rules, now) || isOpenPath(rules.openPaths, uri) || this.#visitOf(knock, now))
      return isBack ? { kind: 'redirect', location: to } : PASS;
    if (!to) return { kind: 'refuse', text: "This host is not among the origins of the site's queue." };

    const page = `${rules.publicUrl}/s/${this.#id}`;
    if (!isPageLoad(knock)) return { kind: 'refuse', text: `This site is busy. Its queue is at ${page}` };
    const query = `to=${encodeURIComponent(to)}&trip=${trip}`;
    // A ticket that did not work never leads to another by itself, so nobody is caught in a loop.
    const location = isBack ? `${page}?${query}&refused` : `${rules.publicUrl}/v1/sites/${this.#id}/enter?${query}`;
    return { kind: 'redirect', location, cookie: this.#cookieOf(knock, nonce) };
  }

  #visitOf(knock: Knock, now: number): Visit | undefined {
    const [, nonce = '', until, endsAt, idleMs, signature] = this.#cookie.exec(knock.header('cookie') ?? '') ?? [];
    if (!signature || now >= Number(until) + (isReading(knock) ? 0 : GRACE_MS)) return undefined;
    if (!this.#keys.verify(`${nonce}.${until}.${endsAt}.${idleMs}`, signature)) return undefined;
    return { nonce, until: Number(until), endsAt: Number(endsAt), idleMs: Number(idleMs) };
  }

  #signed(knock: Knock, { nonce, until, endsAt, idleMs }: Visit): string {
    const text = [nonce, until, endsAt, idleMs].join('.');
    return this.#cookieOf(knock, `${text}.${this.#keys.sign(text)[0]}`);
  }

  /** A payment provider may post its customer back from another site, and the cookie must come along. */
  #cookieOf({ isHttps }: Knock, value: string): string {
    const reach = isHttps ? 'Secure; SameSite=None' : 'SameSite=Lax';
    return `flashgate_${this.#id}=${value}; Path=/; Max-Age=${COOKIE_SECONDS}; HttpOnly; ${reach}`;
  }
}

/** Gives what a verdict is answered with. No cache may keep that, because it is for one visitor. */
export function responseTo(verdict: Verdict): { status: number; headers: Record<string, string>; body: string } {
  const headers = { 'cache-control': 'no-store', ...(verdict.cookie && { 'set-cookie': verdict.cookie }) };
  if (verdict.kind === 'pass') return { status: 200, headers, body: '' };
  if (verdict.kind === 'redirect')
    return { status: 302, headers: { ...headers, location: verdict.location }, body: '' };
  return {
    status: 503,
    headers: { ...headers, 'retry-after': '30', 'content-type': 'text/plain' },
    body: verdict.text,
  };
}
