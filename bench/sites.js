import { siteReportText } from '../dist/rehearsal/judge-site.js';
import { rehearseSite } from '../dist/rehearsal/site.js';
import { KEYS } from '../test/support/flashgate.js';
import { startNginx } from '../test/support/nginx.js';
import { siteDocument } from '../test/support/sites.js';
import { contest, floor, warmed } from './contest.js';
import { start } from './embedded.js';

export async function siteQueue() {
  const flashgate = await start();
  const nginx = await startNginx(flashgate.apis, {
    edit: (text) => text.replace('worker_connections 8000', 'worker_connections 19000'),
  });
  const report = await rehearseSite(
    { url: nginx.url, key: KEYS.FLASHGATE_ADMIN_KEY, trustsAddresses: true },
    { buyers: 100_000, absentPercent: 50, admitPerMinute: 10_000, rushSeconds: 60, maxSeconds: 600, seed: 1 },
    { say: (line) => process.env.BENCH_PROGRESS && console.error(line) },
  );
  console.log(`\n### A site's queue: 100,000 visitors, of whom half never come back\n\n${siteReportText(report)}`);
  await Promise.all([nginx.stop(), flashgate.stop()]);
}

export async function siteCheck() {
  const flashgate = await start();
  const [{ url, process: server }] = flashgate.nodes;
  await flashgate.admin('PUT', '/sites/launch', siteDocument(['https://shop.example']));
  const link = new URL((await flashgate.admin('POST', '/sites/launch/staff-links')).body.url);
  const path = '/v1/sites/launch/check';
  const forwarded = { 'x-forwarded-host': link.host, 'x-forwarded-method': 'GET', 'x-forwarded-uri': '/shoes' };
  const admitted = await flashgate.call('GET', path, {
    headers: { ...forwarded, 'x-forwarded-uri': `/${link.search}` },
  });
  const headers = { ...forwarded, cookie: admitted.headers['set-cookie'][0].split(';')[0] };
  await contest('The check of an admitted visitor', {
    Floor: () => floor({ method: 'GET', headers }),
    Flashgate: () => warmed({ url, path, method: 'GET', headers, pids: [server.pid] }),
  });
  await flashgate.stop();
}
