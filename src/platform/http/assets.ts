import { readdirSync, readFileSync } from 'node:fs';
import { refuse } from '../../contract/refusals.ts';
import { problem } from './answers.ts';
import { type FastRoute, pathParameter } from './fast-route.ts';
import { prepare } from './prepared.ts';
import { type WebApp, webFile } from './web-page.ts';

export const HTML_RESPONSE = { description: 'The page.', content: { 'text/html': {} } };
export const SCRIPT_TYPE = 'text/javascript; charset=utf-8';
export const FOR_A_YEAR = 'public, max-age=31536000, immutable';
const NO_SUCH_FILE = problem(refuse('not_found', 'There is no such file.'));

/** Every buyer fetches these within the same minute, so they are answered from memory and not by a file server. */
export function assetRoute(base: string, app: WebApp): FastRoute {
  const files = new Map(
    readdirSync(webFile(app, 'assets'))
      .filter((name) => name.endsWith('.js'))
      .map((name) => [name, prepare(SCRIPT_TYPE, FOR_A_YEAR, readFileSync(webFile(app, `assets/${name}`)))]),
  );
  return {
    method: 'GET',
    path: `${base}/assets/{file}`,
    handle: (response, [name = '']) => files.get(name)?.(response.req) ?? NO_SUCH_FILE,
    describe: {
      tags: ['pages'],
      summary: 'A script, named by its hash.',
      parameters: [pathParameter('file')],
      responses: { 200: { description: 'The file.' } },
    },
  };
}
