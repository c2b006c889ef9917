import { loginUrlOf } from '../accounts/wechat.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import { Hs256 } from '../platform/hs256.ts';
import { deriveKeys } from '../platform/secrets.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { SettingsFeature } from '../settings/feature.ts';
import { type ShopReader, shopReader } from './look.ts';
import { lookRoutes, previewRoute } from './operator-routes.ts';
import { storefrontRoutes } from './public-routes.ts';
import type { StorefrontQueries } from './queries.ts';
import { type SaleListParts, saleList } from './sale-list.ts';

export interface StorefrontFeature extends Feature {
  shop: ShopReader;
}

interface Needs extends Foundation {
  placer: Pick<SaleListParts, 'stock'>;
  settings: SettingsFeature;
  sales: SalesFeature;
  nodes: NodesFeature;
}

export function start(app: Needs, { main: queries }: Connections<StorefrontQueries>): StorefrontFeature {
  const { settings, sales, placer, clock } = app;
  const shop = shopReader(settings, app.nodes.membership.hasMail, {
    hasTexts: app.nodes.membership.hasTexts,
    wechatLoginUrl: app.config.wechat && loginUrlOf(app.config.wechat),
  });
  const listJson = saleList({ ...sales, stock: (sale) => placer.stock(sale), clock });
  const previews = new Hs256(...deriveKeys(app.keyrings.secret, 'previews'));
  const parts = { catalog: sales.catalog, settings, queries, previews, clock };
  return {
    shop,
    fastRoutes: () => [...storefrontRoutes({ ...sales, shop, listJson }), previewRoute(parts, shop)],
    routes: { admin: (api) => lookRoutes(api, parts) },
  };
}
