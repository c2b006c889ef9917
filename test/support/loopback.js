import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll } from 'vitest';

export const WEBHOOK_SECRET = `whsec_${btoa('a webhook secret only for the tests')}`;

/** An HTTP server for the file's tests. Set `handle` to say what it does. */
export async function useServer(handle) {
  const site = { handle };
  const server = createServer((request, response) => site.handle(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => server.close().closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}` });
}
