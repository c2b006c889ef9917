import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEmbedded } from '../support/deployment.js';
import { cli } from '../support/flashgate.js';
import { WEBHOOK_SECRET } from '../support/loopback.js';
import { accepts, freePort, launch, tempFolder } from '../support/processes.js';
import { forThisTest } from '../support/profile.js';

const THE_SHOPS_OWN = `<?php
function signed_in_customer_id() { return $_COOKIE['customer'] ?? exit('Please log in.'); }
function handle_event($event) { error_log("Heard {$event['type']}"); }`;

test("the guide's PHP passes check-shop, and hears real events", async () => {
  const [folder, port] = [tempFolder('php'), await freePort()];
  for (const [, code, name] of readFileSync('docs/integrating.md', 'utf8').matchAll(
    /```php\n(<\?php \/\/ (\S+).*?)```/gs,
  )) {
    writeFileSync(join(folder, name), code);
  }
  writeFileSync(join(folder, 'shop.php'), THE_SHOPS_OWN);
  const shopUrl = `http://127.0.0.1:${port}`;
  const flashgate = await forThisTest(
    startEmbedded({ FLASHGATE_WEBHOOK_URL: `${shopUrl}/webhook.php`, FLASHGATE_WEBHOOK_SECRET: WEBHOOK_SECRET }),
  );
  const env = { ...flashgate.nodes[0].env, FLASHGATE_PUBLIC_URL: flashgate.urls[0] };
  const args = ['-S', `127.0.0.1:${port}`, '-d', `auto_prepend_file=${folder}/shop.php`];
  const php = await forThisTest(
    launch('php', args, { cwd: folder, env, install: 'apt-get install php-cli' }).ready(() => accepts(port)),
  );

  const { code, output } = await cli(
    ['check-shop', '--login-url', `${shopUrl}/login.php`, '--cookie', 'customer=7'],
    env,
  );
  expect([code, output.match(/^(ok|FAULT)/gm)], output).toEqual([0, Array(10).fill('ok')]);
  await expect.poll(() => php.output).toContain('Heard order.held');
});
