import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { http } from '../support/flashgate.js';
import { packFlashgate } from '../support/pack.js';
import { freePort, launch, mustRun, run, tempFolder } from '../support/processes.js';

test('the packed package runs the demo with its pages, and its client has types', { timeout: 600_000 }, async () => {
  const [tarball, cwd] = [await packFlashgate(), tempFolder('project')];
  writeFileSync(
    join(cwd, 'package.json'),
    JSON.stringify({ type: 'module', allowScripts: { 'better-sqlite3': true } }),
  );
  // Where SQLite has to be compiled, optimising it takes minutes.
  const quickBuild = { ...process.env, CFLAGS: '-O0' };
  await mustRun('npm', ['install', '--prefer-offline', tarball], { cwd, env: quickBuild });
  const [bin, env] = [
    join(cwd, 'node_modules/.bin/flashgate'),
    { PATH: process.env.PATH, FLASHGATE_PORT: await freePort() },
  ];
  const demo = launch(bin, ['demo'], { cwd, env });
  onTestFinished(() => demo.stop('SIGTERM'));
  await demo.ready(() => demo.output.includes('curl'));
  const url = `http://127.0.0.1:${env.FLASHGATE_PORT}`;
  for (const page of ['/s/demo', '/admin']) {
    const [, script] = /<script type="module" src="(.*?)"/.exec((await http('GET', url + page)).text);
    expect((await http('GET', new URL(script, url + page).href)).status).toBe(200);
  }

  const program = `import { BuyerClient } from 'flashgate/client';
const status = await new BuyerClient({ url: '${url}', sale: 'demo' }).status();
console.log(status.state);`;
  writeFileSync(join(cwd, 'use.js'), program);
  expect(await mustRun('node', ['use.js'], { cwd })).toBe('open\n');
  writeFileSync(join(cwd, 'use.ts'), `${program}\n// @ts-expect-error\nstatus.state === 'no such state';`);
  await mustRun(
    resolve('node_modules/.bin/tsc'),
    ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'use.ts'],
    { cwd },
  );

  const withoutClient = await run(bin, ['serve'], { cwd, env: { ...env, FLASHGATE_EVENTS_URL: 'amqp://127.0.0.1:1' } });
  expect(withoutClient).toMatchObject({ code: 1, output: expect.stringContaining('npm install amqplib') });
});
