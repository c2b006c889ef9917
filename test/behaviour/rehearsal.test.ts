import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { outcome } from '../support/driver.js';
import { cli, http, KEYS } from '../support/flashgate.js';
import { useServer, WEBHOOK_SECRET } from '../support/loopback.js';
import { tempFolder } from '../support/processes.js';
import { useFlashgate } from '../support/profile.js';

const events = [];
const shop = await useServer(async (request, response) => {
  events.push(JSON.parse(await buffer(request)));
  response.end();
});
const flashgate = await useFlashgate(
  { FLASHGATE_WEBHOOK_URL: shop.url, FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET },
  { guards: 'default' },
);

async function rehearse(url, flags) {
  const [json, html] = ['report.json', 'report.html'].map((name) => join(tempFolder('report'), name));
  const run = await cli(
    ['rehearse', '--url', url, '--rush-seconds', '1', '--json', json, '--html', html, ...flags.split(' ')],
    KEYS,
  );
  return { ...run, report: JSON.parse(readFileSync(json, 'utf8')), page: readFileSync(html, 'utf8') };
}

test.concurrent('a rehearsal keeps every promise, and the shop hears nothing of it', async ({ expect }) => {
  const { code, output, report, page } = await rehearse(flashgate.urls[0], '--buyers 100 --stock 20 --max-seconds 3');
  expect(code, output).toBe(0);
  expect(report.verdicts.map(({ kept }) => kept)).toEqual([true, true, true, true, true, true]);
  expect(report.refusals.total).toBeGreaterThan(0);
  expect(page).toContain('<svg');

  const order = await (await flashgate.createSale()).win('real');
  await expect.poll(() => events.map(({ data }) => data.id)).toEqual([order.id]);
});

async function forward(request) {
  const { host: _host, ...headers } = request.headers;
  return http(request.method, flashgate.urls[0] + request.url, { headers, body: await buffer(request) });
}

test.concurrent('a repeat that a rate limit stops breaks no promise', async () => {
  let isJudging = false;
  let hasLimited = false;
  const limiter = await useServer(async (request, response) => {
    const answer = await forward(request);
    isJudging ||= request.url.includes('.csv');
    if (isJudging && !hasLimited && answer.status === 200 && request.headers['idempotency-key']) {
      hasLimited = true;
      return response
        .writeHead(429, { 'content-type': 'application/json', 'retry-after': 60 })
        .end('{"code":"rate_limited"}');
    }
    response.writeHead(answer.status, { 'content-type': answer.headers['content-type'] }).end(answer.bytes);
  });
  const { code, output } = await rehearse(
    limiter.url,
    '--buyers 20 --stock 5 --entry direct --bot-percent 0 --max-seconds 3',
  );
  expect(output).toContain('traffic rules stopped 1; 0 gave another answer');
  expect(code, output).toBe(0);
});

test.concurrent('the verdict fails against a deployment that tells losers that they won', async () => {
  let lies = 0;
  const liar = await useServer(async (request, response) => {
    const answer = await forward(request);
    const [sale] = /rehearsal-\w+/.exec(request.url) ?? [];
    const isFake = request.url.includes('.fake');
    const lie = isFake
      ? { state: 'paid' }
      : answer.body.code === 'sold_out' && { id: `${sale}.fake${lies++}`, state: 'held', quantity: 1 };
    response.writeHead(lie ? 200 : answer.status, {
      'content-type': lie ? 'application/json' : answer.headers['content-type'],
    });
    response.end(lie ? JSON.stringify(lie) : answer.bytes);
  });
  const { code, report } = await rehearse(liar.url, '--buyers 40 --stock 5 --entry direct --bot-percent 0');
  expect(code).toBe(1);
  const broken = report.verdicts.filter(({ kept }) => !kept).map(({ promise }) => promise);
  expect(broken).toEqual(['Never oversold', 'A win is durable', 'A retry is harmless']);
});

test('simulated and real buyers never meet', async () => {
  const [bearer] = (await flashgate.admin('POST', '/simulated-buyers', { from: 0, count: 1 })).body.tokens;
  const [real, rehearsal] = [await flashgate.createSale(), await flashgate.createSale({ rehearsal: true })];
  expect(outcome(await real.buy('', { bearer }))).toBe('not_eligible');
  expect(outcome(await rehearsal.buy('ann'))).toBe('not_eligible');
});
