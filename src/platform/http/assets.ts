import { readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { refuse } from '../../contract/refusals.ts';
import { type Answer, problem } from './answers.ts';
import { type FastRoute, pathParameter } from './fast-route.ts';
import { type Prepared, prepare } from './prepared.ts';
import { type WebApp, webFile } from './web-page.ts';

export const HTML_RESPONSE = { description: 'The page.', content: { 'text/html': {} } };
export const SCRIPT_TYPE = 'text/javascript; charset=utf-8';
export const FOR_A_YEAR = 'public, max-age=31536000, immutable';
const NO_SUCH_FILE = problem(refuse('not_found', 'There is no such file.'));

/** Every buyer fetches these within the same minute, so they are answered from memory and not by a file server. */
export function assetRoute(base: string, app: WebApp): FastRoute {
  const names = new Set(readdirSync(webFile(app, 'assets')).filter((name) => name.endsWith('.js')));
  const files = new Map<string, Prepared>();
  function answerWith(name: string, request: IncomingMessage): Answer {
    if (!names.has(name)) return NO_SUCH_FILE;
    const file = files.get(name) ?? prepare(SCRIPT_TYPE, FOR_A_YEAR, readFileSync(webFile(app, `assets/${name}`)));
    files.set(name, file);
    return file(request);
  }
  return {
    method: 'GET',
    path: `${base}/assets/{file}`,
    handle: (response, [name = '']) => answerWith(name, response.req),
    describe: {
      tags: ['pages'],
      summary: 'A script, named by its hash.',
      parameters: [pathParameter('file')],
      responses: { 200: { description: 'The file.' } },
    },
  };
}
