import type { AdmissionFeature } from '../admission/feature.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { OrdersFeature } from '../orders/feature.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { StorefrontFeature } from '../storefront/feature.ts';
import type { ParcelQueries } from './queries.ts';
import { parcelRoutes } from './routes.ts';

interface Needs extends Foundation {
  placer: OrderPlacer;
  sales: SalesFeature;
  admission: AdmissionFeature;
  storefront: StorefrontFeature;
  orders: OrdersFeature;
}

/** It reads no replica, because one that lags would list a parcel that has just been sent. */
export function start(
  { placer, sales, admission, storefront, orders, clock }: Needs,
  { bulk }: Connections<ParcelQueries>,
): Feature {
  const parts = {
    catalog: sales.catalog,
    admission: admission.admission,
    shop: storefront.shop,
    settlements: orders.settlements,
  };
  return { routes: { admin: (api) => parcelRoutes(api, { ...parts, placer, clock, queries: bulk }) } };
}
