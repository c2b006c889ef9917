import { assetRoute, HTML_RESPONSE } from '../platform/http/assets.ts';
import type { FastRoute } from '../platform/http/fast-route.ts';
import { preparePage } from '../platform/http/prepared.ts';
import { webPage } from '../platform/http/web-page.ts';

/** The page holds no data: all of that comes through the admin routes. */
function consoleRoute(path: string): FastRoute {
  // An item's picture may be on any server.
  const allow = "connect-src 'self'; img-src data: http: https:";
  const content = { lang: 'en', title: 'Flashgate', base: '/admin/', allow, body: '<div id="console"></div>' };
  const page = preparePage(webPage('console', content), 'no-cache');
  return {
    method: 'GET',
    path,
    handle: (response) => page(response.req),
    describe: { tags: ['pages'], summary: "The operator's console.", responses: { 200: HTML_RESPONSE } },
  };
}

export const consoleRoutes = (): FastRoute[] => [
  consoleRoute('/admin'),
  consoleRoute('/admin/'),
  assetRoute('/admin', 'console'),
];
