import { http } from './flashgate.js';

const inMs = (ms) => new Date(Date.now() + ms).toISOString();

export const siteDocument = (origins, { opensInMs = -1000, ...fields } = {}) => ({
  name: 'Launch day',
  origins,
  opensAt: inMs(opensInMs),
  closesAt: inMs(3_600_000),
  admitPerMinute: 600,
  openPaths: ['/open', '/?wc-api=pay'],
  ...fields,
});

/** Keeps one cookie, as a browser would for the site. */
export function cookieJar(cookie) {
  const jar = {
    cookie,
    async send(method, url, { headers, ...options } = {}) {
      const answer = await http(method, url, {
        ...options,
        headers: { ...(jar.cookie && { cookie: jar.cookie }), ...headers },
      });
      jar.cookie =
        answer.headers['set-cookie']?.findLast((each) => each.startsWith('flashgate_'))?.split(';')[0] ?? jar.cookie;
      return answer;
    },
    /** Follows redirects, and gives the last answer with its address. */
    async open(address) {
      for (let [url, hops] = [address, 0]; hops < 6; hops++) {
        const answer = await jar.send('GET', url, { headers: { accept: 'text/html' } });
        if (answer.status !== 302) return { ...answer, url };
        url = answer.headers.location;
      }
      throw new Error('The redirects do not end.');
    },
  };
  return jar;
}
