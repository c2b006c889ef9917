import { http } from './flashgate.js';
import { accepts, freePort, launch, tempFolder, until } from './processes.js';

const INSTALL = 'apt-get install webkit2gtk-driver xvfb';

/** Starts WebKit on a screen of its own. Playwright cannot drive Debian's build, so this speaks WebDriver. */
export async function startWebKit() {
  const screen = launch('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { install: INSTALL });
  await screen.ready(() => screen.stdout.includes('\n'));
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: tempFolder('webkit'),
    DISPLAY: `:${screen.stdout.trim()}`,
    LANG: 'en_US.UTF-8',
  };
  const driver = launch('WebKitWebDriver', [`--port=${port}`, '--host=127.0.0.1'], { env, install: INSTALL });
  await driver.ready(() => accepts(port));

  async function command(method, path, json) {
    const headers = json && { 'content-length': Buffer.byteLength(JSON.stringify(json)) };
    const { status, text } = await http(method, `http://127.0.0.1:${port}/session${path}`, { json, headers });
    if (status !== 200) throw new Error(text);
    return JSON.parse(text).value;
  }
  const session = `/${(await command('POST', '', { capabilities: {} })).sessionId}`;

  return {
    open: (url) => command('POST', `${session}/url`, { url }),
    text: () => command('POST', `${session}/execute/sync`, { script: 'return document.body.innerText', args: [] }),
    press: (label) =>
      until(`the button "${label}"`, async () => {
        const value = `//button[.="${label}" and @aria-disabled="false"]`;
        const [id] = Object.values(await command('POST', `${session}/element`, { using: 'xpath', value }));
        await command('POST', `${session}/element/${id}/click`, {});
        return true;
      }),
    async stop() {
      await command('DELETE', session);
      await Promise.all([driver.stop('SIGTERM'), screen.stop('SIGTERM')]);
    },
  };
}
