/** A connector needs this much of a site's queue. Times are epoch milliseconds. */
export interface SiteRules {
  origins: string[];
  holdsFrom: number;
  closesAt: number;
  idleMinutes: number;
  openPaths: string[];
  isOpenToAll: boolean;
  /** Visitors reach Flashgate here. */
  publicUrl: string;
}

export const isHolding = (rules: Pick<SiteRules, 'holdsFrom' | 'closesAt' | 'isOpenToAll'>, now: number) =>
  !rules.isOpenToAll && now >= rules.holdsFrom && now < rules.closesAt;

/** A visitor's bearer token is this prefix and their trip. */
export const VISITOR_PREFIX = 'visitor_';
export const isTrip = (text: string) => /^[\da-f]{32}$/.test(text);

/** Gives the address if it is one of the site's own, and otherwise the site's front page. */
export function ownAddress(origins: string[], address: string | null | undefined): string {
  try {
    const url = new URL(address ?? '');
    if (origins.includes(url.origin) && url.href.startsWith(url.origin)) return url.href;
  } catch {}
  return `${origins[0]}/`;
}
