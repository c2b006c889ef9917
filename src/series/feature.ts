import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { DailyLimit } from './daily-limit.ts';
import { Planner } from './planner.ts';
import type { SeriesQueries } from './queries.ts';
import { seriesRoutes } from './routes.ts';

export interface SeriesFeature extends Feature {
  dailyLimit: DailyLimit;
  planner: Planner;
}

interface Needs extends Foundation {
  placer: OrderPlacer;
  sales: SalesFeature;
}

export function start(app: Needs, { main: queries, bulk }: Connections<SeriesQueries>): SeriesFeature {
  const { clock, chance, placer } = app;
  const { catalog, editor } = app.sales;
  const planner = new Planner(queries, editor, clock);
  return {
    planner,
    dailyLimit: new DailyLimit({ queries, catalog, placer, clock, chance }),
    routes: { admin: (api) => seriesRoutes(api, { queries, bulk, planner, editor, clock }) },
    jobs: [{ name: 'series', on: 'one worker', everyMs: 30_000, run: () => planner.run() }],
  };
}
