// This is `flashgate/site`.

import type { SiteRules } from '../contract/site-rules.ts';
import { type Knock, PASS, responseTo, SiteCheck, type Verdict } from './check.ts';
import { SiteKeys } from './signatures.ts';

const RULES_FRESH_FOR_MS = 2000;
const TIMEOUT_MS = 3000;

export interface CheckOptions {
  /** Says where Flashgate is. */
  url: string;
  /** This is the site's id. */
  site: string;
  /** While a key is being changed, give the new one and the old one with a comma between them. */
  key: string;
}

type Next = (request: Request) => Response | Promise<Response>;

/**
 * Gives a function that answers a request from `next` if its visitor may pass, and by itself otherwise. Without `next`,
 * a visitor who may pass gets an empty 200, whose Set-Cookie the caller must pass on.
 */
export function createCheck({ url, site, key }: CheckOptions): (request: Request, next?: Next) => Promise<Response> {
  if (!url || !site || !key) throw new TypeError("createCheck needs Flashgate's url, the site's id and its key.");
  const keys = key.split(',').map((each) => each.trim());
  const check = new SiteCheck(site, new SiteKeys(keys));
  const currentRules = rulesReader(`${url.replace(/\/+$/, '')}/v1/sites/${site}/rules`, keys[0] as string);

  async function byRules(knock: Knock): Promise<Verdict> {
    const rules = await currentRules();
    return rules ? check.byRules(rules, knock, Date.now()) : PASS;
  }

  return async (request, next) => {
    const { protocol, host, pathname, search } = new URL(request.url);
    const knock: Knock = {
      method: request.method,
      isHttps: protocol === 'https:',
      host,
      uri: pathname + search,
      header: (name) => request.headers.get(name),
    };
    const verdict = check.byCookie(knock, Date.now()) ?? (await byRules(knock));
    if (verdict.kind !== 'pass' || !next) {
      const { body, ...init } = responseTo(verdict);
      return new Response(body, init);
    }
    const response = await next(request);
    if (!verdict.cookie) return response;
    // The headers of a response that was fetched cannot be changed.
    const renewing = new Response(response.body, response);
    renewing.headers.append('set-cookie', verdict.cookie);
    return renewing;
  };
}

/** The rules are null while Flashgate cannot be reached, and then the site stays up. */
function rulesReader(address: string, key: string): () => Promise<SiteRules | null> {
  let rules: SiteRules | null | undefined;
  let askedAt = 0;

  async function read(): Promise<SiteRules> {
    const headers = { authorization: `Bearer ${key}` };
    const response = await fetch(address, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`${address} answers ${response.status}.`);
    return response.json() as Promise<SiteRules>;
  }

  // In a Worker one request must not wait for another's fetch, so the others go on with the rules that there are.
  return async () => {
    if (rules !== undefined && Math.abs(Date.now() - askedAt) < RULES_FRESH_FOR_MS) return rules;
    askedAt = Date.now();
    rules = await read().catch((error) => {
      console.error(`Flashgate's queue lets everyone through: ${error.message}`);
      return null;
    });
    return rules;
  };
}
