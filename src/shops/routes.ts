import Type from 'typebox';
import { ShopProduct } from '../contract/payments.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { Line, Strict } from '../contract/schema.ts';
import { pictureOf } from '../payments/adapters/woocommerce/products.ts';
import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import { faultOf, PROVIDER_TIMEOUT_MS } from '../payments/provider.ts';
import type { PicturesFeature } from '../pictures/feature.ts';
import type { Api } from '../platform/http/api.ts';
import { noteChanges } from '../staff/action-log.ts';

export const shopIsAway = (error: unknown) => Promise.reject(new Refused(refuse('unavailable', faultOf(error))));
export const currencyOf = async ({ rest }: WooCommerce) =>
  (await rest<{ code: string }>('GET', 'data/currencies/current')).code;

export function shopProductRoutes(api: Api, given: WooCommerce | undefined, pictures: PicturesFeature): void {
  function theShop(): WooCommerce {
    if (!given) throw invalid('WooCommerce is not set up.');
    return given;
  }

  api.get(
    '/v1/admin/shop-products',
    {
      schema: {
        'x-role': 'manager',
        summary: "The WooCommerce shop's newest products, or those that match a search, with their variations.",
        querystring: Strict({ q: Type.Optional(Line(100)) }),
        response: { 200: Type.Object({ currency: Type.String(), products: Type.Array(ShopProduct) }) },
      },
    },
    async ({ query }) => {
      const shop = theShop();
      const [currency, products] = await Promise.all([currencyOf(shop), shop.products.search(query.q ?? '')]).catch(
        shopIsAway,
      );
      return { currency, products };
    },
  );

  api.post(
    '/v1/admin/shop-products/pictures',
    {
      schema: {
        'x-role': 'manager',
        summary: "Copy a product's picture, so that the crowd does not load it from the shop.",
        body: Strict({ sku: Line(64) }),
        response: { 200: Type.Object({ url: Type.Optional(Type.String()) }) },
      },
    },
    async (request) => {
      const shop = theShop();
      const product = (await shop.products.read([request.body.sku]).catch(shopIsAway)).get(request.body.sku);
      const url = product && pictureOf(product);
      noteChanges(request, 'nothing');
      // A picture on a CDN can stay there, and the shop's answer must not make this server call any other host.
      if (!url?.startsWith(`${shop.site.origin}/`)) return { url };
      const { ok, body } = await fetch(url, {
        redirect: 'error',
        signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS),
      }).catch(shopIsAway);
      return { url: ok && body ? await pictures.save(body) : undefined };
    },
  );
}
