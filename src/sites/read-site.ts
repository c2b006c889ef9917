import { invalid } from '../contract/refusals.ts';
import type { SiteDocument } from '../contract/site.ts';
import { formatTime, parseTime } from '../contract/time.ts';
import { readSaleDocument } from '../sales/read-document.ts';
import type { Sale, SiteTerms, Terms } from '../sales/sale.ts';

const HOLDS_BEFORE_OPENING_MS = 3_600_000;

export type SiteSale = Sale & { site: SiteTerms };

export const isSite = (sale: Sale | null | undefined): sale is SiteSale => Boolean(sale?.site);

/** `kept` is what a document does not set. */
export function readSite(document: SiteDocument, kept: Pick<SiteTerms, 'keys' | 'isOpenToAll'>): Terms {
  const { message, origins, holdsFrom, admitPerMinute, idleMinutes = 20, openPaths = [], ...ofSale } = document;
  // Nothing is priced, so any currency will do.
  const { terms } = readSaleDocument({ ...ofSale, description: message, entry: 'room', currency: 'USD', items: [] });
  const site: SiteTerms = {
    origins: origins.map(readOrigin),
    holdsFrom: holdsFrom ? parseTime('holdsFrom', holdsFrom) : terms.opensAt - HOLDS_BEFORE_OPENING_MS,
    admitPerMinute,
    idleMinutes,
    openPaths,
    keys: kept.keys,
    isOpenToAll: kept.isOpenToAll,
  };
  if (site.holdsFrom > terms.opensAt) throw invalid('holdsFrom cannot be later than opensAt.');
  return { ...terms, site };
}

function readOrigin(text: string, index: number): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw invalid(`origins[${index}] must be an address without a path, such as "https://shop.example".`);
}

export function documentOf({ name, description, opensAt, closesAt, challenge, rehearsal, site }: SiteSale) {
  const { origins, holdsFrom, admitPerMinute, idleMinutes, openPaths } = site;
  return {
    name,
    message: description,
    origins,
    opensAt: formatTime(opensAt),
    closesAt: formatTime(closesAt),
    holdsFrom: formatTime(holdsFrom),
    admitPerMinute,
    idleMinutes,
    openPaths,
    challenge,
    rehearsal,
  } satisfies SiteDocument;
}
