import { assetRoute, HTML_RESPONSE } from '../../platform/http/assets.ts';
import type { FastRoute } from '../../platform/http/fast-route.ts';
import { type Prepared, preparePage } from '../../platform/http/prepared.ts';
import type { CachedSale } from '../catalog.ts';
import { renderPage } from '../page.ts';
import type { PublicReadParts } from './public.ts';
import { PUBLIC_FOR_A_SECOND, publicRead } from './public.ts';

export function pageRoutes(parts: PublicReadParts): FastRoute[] {
  const pages = new WeakMap<CachedSale, Prepared>();
  return [
    publicRead(
      parts,
      '/s/{sale}',
      "The buyer's page, the same bytes for everyone.",
      HTML_RESPONSE,
      (cached, request) => {
        if (!pages.has(cached))
          pages.set(cached, preparePage(renderPage(JSON.parse(cached.publicJson)), PUBLIC_FOR_A_SECOND));
        return (pages.get(cached) as Prepared)(request);
      },
    ),
    assetRoute('/s', 'buyer'),
  ];
}
