import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { PublicSale } from '../contract/sale-document.ts';
import { SaleList, Shop } from '../contract/storefront.ts';
import type { Answer } from '../platform/http/answers.ts';
import { answer, JSON_TYPE, problem } from '../platform/http/answers.ts';
import { assetRoute, HTML_RESPONSE, SCRIPT_TYPE } from '../platform/http/assets.ts';
import type { FastRoute } from '../platform/http/fast-route.ts';
import { jsonOf, pathParameter } from '../platform/http/fast-route.ts';
import type { Prepared } from '../platform/http/prepared.ts';
import { prepare, preparePage } from '../platform/http/prepared.ts';
import { webFile } from '../platform/http/web-page.ts';
import { latest } from '../platform/latest.ts';
import type { PublicReadParts } from '../sales/routes/public.ts';
import { PUBLIC_FOR_A_SECOND, publicRead } from '../sales/routes/public.ts';
import type { CachedSale } from '../sales/sale.ts';
import type { ShopReader } from './look.ts';
import { renderPage } from './page.ts';
import { MAX_LISTED_SALES } from './sale-list.ts';

export interface StorefrontParts extends PublicReadParts {
  shop: ShopReader;
  listJson(): Promise<string>;
}

/** Only a site's queue has `origins`. */
type Render = (sale: PublicSale, look: Shop, origins: string[] | undefined) => Prepared;

const about = (summary: string, success: object = HTML_RESPONSE, parameters: string[] = []) => ({
  tags: ['pages'],
  summary,
  parameters: parameters.map(pathParameter),
  responses: { 200: success },
});

/** The buyers' pages and what they load. Each is the same bytes for everyone, so a cache may keep it. */
export function storefrontRoutes(parts: StorefrontParts): FastRoute[] {
  const { shop, listJson } = parts;

  const missingPage = latest((look: Shop) =>
    preparePage(renderPage({ kind: 'missing', look, apiUrl: '/' }, '/s/'), 'no-store'),
  );
  const missing = async (request: IncomingMessage): Promise<Answer> => ({
    ...missingPage(await shop.get())(request),
    status: 404,
    outcome: 'not_found',
  });

  function pageOfSale(path: string, summary: string, render: Render): FastRoute {
    const pages = new WeakMap<CachedSale, (look: Shop) => Prepared>();
    const read = (cached: CachedSale, request: IncomingMessage) => {
      const page =
        pages.get(cached) ??
        latest((look: Shop) => render(JSON.parse(cached.publicJson), look, cached.sale.site?.origins));
      pages.set(cached, page);
      const known = shop.peek();
      return known ? page(known)(request) : shop.get().then((look) => page(look)(request));
    };
    return publicRead(parts, path, summary, HTML_RESPONSE, read, missing);
  }

  function ofEverySale(path: string, describe: object, prepared: () => Promise<Prepared>): FastRoute {
    async function handle(response: ServerResponse): Promise<Answer> {
      const refusal = await parts.admit(response);
      return refusal ? problem(refusal) : (await prepared())(response.req);
    }
    return { method: 'GET', path, describe, handle };
  }

  const listPage = latest((json: string, look: Shop) =>
    preparePage(renderPage({ kind: 'list', ...JSON.parse(json), look, apiUrl: '..' }), PUBLIC_FOR_A_SECOND),
  );
  const asJson = () => latest((json: string) => prepare(JSON_TYPE, PUBLIC_FOR_A_SECOND, json));
  const [preparedList, preparedLook] = [asJson(), asJson()];
  const embedScript = prepare(SCRIPT_TYPE, 'public, max-age=3600', readFileSync(webFile('buyer', 'embed.js')));

  return [
    pageOfSale('/s/{sale}', "The page of a sale, or of a site's queue.", (sale, look, origins) =>
      preparePage(
        renderPage({ ...(origins ? { kind: 'queue', origins } : { kind: 'sale' }), sale, look, apiUrl: '..' }),
        PUBLIC_FOR_A_SECOND,
      ),
    ),
    assetRoute('/s', 'buyer'),
    // Any site may frame this one, because it knows no buyer and has only a link.
    pageOfSale('/s/{sale}/embed', "A sale's countdown, state and button, for a frame.", (sale, look) =>
      preparePage(renderPage({ kind: 'embed', sale, look, apiUrl: '../..' }, '../'), PUBLIC_FOR_A_SECOND, '*'),
    ),
    ofEverySale('/s/', about('The list of sales.'), async () => listPage(await listJson(), await shop.get())),
    ofEverySale(
      '/v1/sales',
      about(`The first ${MAX_LISTED_SALES} listed sales that are live or to come.`, jsonOf('The sales.', SaleList)),
      async () => preparedList(await listJson()),
    ),
    ofEverySale('/v1/storefront', about("The shop's look.", jsonOf('The look.', Shop)), async () =>
      preparedLook(JSON.stringify(await shop.get())),
    ),
    {
      method: 'GET',
      path: '/embed.js',
      describe: about("The script that puts a sale on the shop's own page.", { description: 'The script.' }),
      handle: (response) => embedScript(response.req),
    },
    redirect('/', () => 's/'),
    redirect('/s', () => 's/'),
    redirect('/s/{sale}/', (sale) => `../${encodeURIComponent(sale)}`),
  ];
}

function redirect(path: string, locationOf: (sale: string) => string): FastRoute {
  return {
    method: 'GET',
    path,
    describe: {
      ...about("Leads to the page's proper address.", undefined, path.includes('{sale}') ? ['sale'] : []),
      responses: { 302: { description: 'The address.' } },
    },
    handle(_response, [sale = '']) {
      const moved = answer(302, 'text/plain', PUBLIC_FOR_A_SECOND, '');
      moved.headers.push('location', locationOf(sale));
      return moved;
    },
  };
}
