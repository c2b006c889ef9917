import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { PictureQueries } from './queries.ts';
import { pictureRoute, uploadRoute } from './routes.ts';

export function start(app: Foundation & { sales: SalesFeature }, { main, bulk }: Connections<PictureQueries>): Feature {
  return {
    fastRoutes: () => [pictureRoute(bulk, app.sales.admit)],
    routes: { admin: (api) => uploadRoute(api, main, app.publicUrl) },
  };
}
