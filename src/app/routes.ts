import type { Api } from '../platform/http/api.ts';
import { type HttpServer, startHttpServer } from '../platform/http/server.ts';
import { behindRoles } from '../staff/behind-roles.ts';
import type { AppNode } from './node.ts';
import { describeRoutes } from './openapi.ts';

/** Buyers' pages on other origins may call everything under /v1 but the operator's and the shop's routes. */
const CORS = {
  paths: /^\/v1\/(?!admin\/|shop\/)/,
  requestHeaders: ['Authorization', 'Content-Type', 'Idempotency-Key', 'Flashgate-Challenge'],
};
const BUYER_PATHS = /^\/(v1\/sales|s)\//;

/** Serves the features' routes, grouped by who may call them. */
export function serveRoutes({ app }: AppNode): Promise<HttpServer> {
  const { config, database, secrets, features, log, metrics } = app;
  const { adminKey, shopKey } = secrets;
  const { callers } = app.staff;
  const isWorker = config.role === 'worker';
  const fastRoutes = isWorker ? [] : features.flatMap((feature) => feature.fastRoutes?.() ?? []);

  const guarded = (group: 'shop' | 'admin') => (api: Api) => {
    for (const { aroundRoutes } of features) aroundRoutes?.[group]?.(api);
    for (const { routes } of features) routes?.[group]?.(api);
  };

  return startHttpServer({
    host: config.host,
    port: config.port,
    cors: { ...CORS, origins: config.corsOrigins },
    fastRoutes,
    async addRoutes(api) {
      if (!isWorker) {
        await describeRoutes(api, fastRoutes);
        for (const { routes } of features) routes?.open?.(api);
        behindRoles(api, { tag: 'shop', callers, keys: { shopKey, adminKey }, role: 'shop' }, guarded('shop'));
        behindRoles(api, { tag: 'admin', callers, keys: { adminKey } }, guarded('admin'));
      }
      for (const { routes } of features) routes?.process?.(api);
    },
    noRouteMessage: isWorker ? 'This node is a worker. Ask an API node.' : 'There is no such route.',
    takeReplies() {
      database.thread.takeReplies();
      app.redis?.thread.takeReplies();
    },
    requestsBetweenReplies: app.requestsBetweenReplies,
    shedder: app.shedder,
    deferrablePaths: BUYER_PATHS,
    onFailure: (error) => app.findings.noteFailure('requests', error),
    log,
    metrics,
  });
}
