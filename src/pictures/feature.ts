import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { PictureQueries } from './queries.ts';
import { pictureRoute, uploadRoute } from './routes.ts';
import { pictureSaver, type SavePicture } from './save.ts';

export interface PicturesFeature extends Feature {
  save: SavePicture;
}

export function start(
  app: Foundation & { sales: SalesFeature },
  { main, bulk }: Connections<PictureQueries>,
): PicturesFeature {
  const save = pictureSaver(main, app.publicUrl);
  return {
    save,
    fastRoutes: () => [pictureRoute(bulk, app.sales.admit)],
    routes: { admin: (api) => uploadRoute(api, save) },
  };
}
