import { readdirSync, readFileSync } from 'node:fs';
import type { Listing } from '../../catalog/catalog.ts';
import { renderPage } from '../../catalog/page.ts';
import { type WebApp, webFile, webPage } from '../../catalog/web-build.ts';
import { refuse } from '../../sale/refusals.ts';
import { problem } from '../answers.ts';
import { type Prepared, prepare, preparePage } from '../prepared.ts';
import type { Services } from '../services.ts';
import { PUBLIC_FOR_A_SECOND, publicRead } from './public-reads.ts';
import { type CrowdRoute, pathParameter } from './route.ts';

const HTML = { description: 'The page.', content: { 'text/html': {} } };
const NO_SUCH_FILE = problem(refuse('not_found', 'There is no such file.'));

export function pageRoutes(services: Services): CrowdRoute[] {
  const pages = new WeakMap<Listing, Prepared>();
  return [
    publicRead(services, '/s/{sale}', "The buyer's page, the same bytes for everyone.", HTML, (listing, request) => {
      if (!pages.has(listing))
        pages.set(listing, preparePage(renderPage(JSON.parse(listing.publicJson)), PUBLIC_FOR_A_SECOND));
      return (pages.get(listing) as Prepared)(request);
    }),
    assetRoute('/s', 'buyer'),
    ...['/admin', '/admin/'].map(consoleRoute),
    assetRoute('/admin', 'console'),
  ];
}

/** The page holds no data: all of that comes through the admin routes. */
function consoleRoute(path: string): CrowdRoute {
  const allow = "connect-src 'self'; img-src data:";
  const content = { lang: 'en', title: 'Flashgate', base: '/admin/', allow, body: '<div id="console"></div>' };
  const page = preparePage(webPage('console', content), 'no-cache');
  return {
    method: 'GET',
    path,
    handle: (response) => page(response.req),
    describe: { tags: ['pages'], summary: "The operator's console.", responses: { 200: HTML } },
  };
}

function assetRoute(base: string, app: WebApp): CrowdRoute {
  const files = new Map(
    readdirSync(webFile(app, 'assets')).map((name) => {
      const type = `text/${name.endsWith('.css') ? 'css' : 'javascript'}; charset=utf-8`;
      return [name, prepare(type, 'public, max-age=31536000, immutable', readFileSync(webFile(app, `assets/${name}`)))];
    }),
  );
  return {
    method: 'GET',
    path: `${base}/assets/{file}`,
    handle: (response, [name = '']) => files.get(name)?.(response.req) ?? NO_SUCH_FILE,
    describe: {
      tags: ['pages'],
      summary: 'A script or a style sheet, named by its hash.',
      parameters: [pathParameter('file')],
      responses: { 200: { description: 'The file.' } },
    },
  };
}
