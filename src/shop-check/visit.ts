import { SetupError } from '../platform/errors.ts';

const MAX_REDIRECTS = 10;
const TIMEOUT_MS = 15_000;

export interface Visit {
  status: number;
  body: string;
  /** The shop sent the browser on to this address of another origin. It is never fetched. */
  leftFor: URL | undefined;
}

/** Opens a page of the shop as a browser would, following redirects for as long as they stay there. */
export async function visit(
  address: string,
  query: Record<string, string>,
  cookie: string | undefined,
): Promise<Visit> {
  let url = new URL(address);
  const { origin } = url;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: cookie ? { cookie } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new SetupError(`The shop does not answer at ${origin}.`);
    });
    const location = response.headers.get('location');
    const page = { status: response.status, body: await response.text() };
    if (!location) return { ...page, leftFor: undefined };
    url = new URL(location, url);
    if (url.origin !== origin) return { ...page, leftFor: url };
  }
  throw new SetupError(`${address} redirects without end.`);
}
