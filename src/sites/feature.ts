import type { AdmissionFeature } from '../admission/feature.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { LineFeature } from '../line/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { connectorRoutes } from './connector-routes.ts';
import { siteRoutes } from './operator-routes.ts';
import type { SiteQueries } from './queries.ts';
import { Sites } from './sites.ts';
import { visitorRoutes } from './visitor-routes.ts';

interface Needs extends Foundation {
  sales: SalesFeature;
  admission: AdmissionFeature;
  line: LineFeature;
}

export function start(app: Needs, { main: queries }: Connections<SiteQueries>): Feature & { sites: Sites } {
  const { clock, chance, publicUrl } = app;
  const { catalog, editor, status } = app.sales;
  const { rooms, publicRoom } = app.line;
  const sites = new Sites({ catalog, editor, chance, publicUrl });
  return {
    sites,
    fastRoutes: () => [
      ...connectorRoutes(sites, clock),
      ...visitorRoutes({ sites, admission: app.admission.admission, rooms, status, clock }),
    ],
    routes: { admin: (api) => siteRoutes(api, { sites, queries, editor, publicRoom, clock }) },
  };
}
