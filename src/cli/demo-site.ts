import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { AdminClient } from '../client/admin.ts';
import { createCheck } from '../connector/index.ts';
import type { SiteDocument, SiteWithKey } from '../contract/site.ts';
import { formatTime } from '../contract/time.ts';

const OPENS_AFTER_MS = 60_000;
const PAGE = `<!doctype html><title>Any site</title><h1>You are in</h1>
<p>This stands for a site with a queue in front of it. Pause the queue in the console, and come back in a private window.`;

/** Starts a site of one page behind a queue, and gives its address. */
export async function startDemoSite(url: string, admin: AdminClient): Promise<string> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const json: SiteDocument = {
    name: 'Launch day',
    message: 'The site opens a minute after the demo has started.',
    origins: [origin],
    opensAt: formatTime(Date.now() + OPENS_AFTER_MS),
    closesAt: formatTime(Date.now() + 86_400_000),
    admitPerMinute: 6,
  };
  const { key } = await admin.call<SiteWithKey>('PUT', '/v1/admin/sites/launch', { json });
  const check = createCheck({ url, site: 'launch', key });
  server.on('request', async ({ url: path = '', headers }, response) => {
    const request = new Request(`${origin}/${path.slice(1)}`, { headers: headers as Record<string, string> });
    const answer = await check(request, () => new Response(PAGE, { headers: { 'content-type': 'text/html' } }));
    response.writeHead(answer.status, [...answer.headers].flat()).end(await answer.text());
  });
  return origin;
}
