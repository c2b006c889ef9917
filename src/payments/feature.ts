import type { AdmissionFeature } from '../admission/feature.ts';
import type { LimitStore } from '../admission/limits/limit.ts';
import type { ProviderName } from '../contract/own-checkout.ts';
import type { AuditView } from '../contract/views.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import type { OrdersFeature } from '../orders/feature.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import { type Job, WHEN_WOKEN } from '../platform/scheduler.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { Sale } from '../sales/sale.ts';
import { afterRestore } from './after-restore.ts';
import { checkProviders } from './check.ts';
import { announced, Desk } from './desk.ts';
import { Errands } from './errands.ts';
import { operatorPaymentRoutes } from './operator-routes.ts';
import { checkPaymentSetup, type Providers } from './providers.ts';
import type { PaymentQueries } from './queries.ts';
import { notificationRoute, paymentRoute } from './routes.ts';

export interface PaymentsFeature extends Feature {
  desks: Map<ProviderName, Desk>;
  auditMoney(sale: Sale): Promise<Pick<AuditView, 'money' | 'problems'>>;
}

interface Needs extends Foundation {
  providers: Providers;
  placer: OrderPlacer;
  limitStore: LimitStore;
  sales: SalesFeature;
  nodes: NodesFeature;
  admission: AdmissionFeature;
  orders: OrdersFeature;
}

export function start(app: Needs, { main: queries, bulk }: Connections<PaymentQueries>): PaymentsFeature {
  const { providers, clock } = app;
  const { catalog } = app.sales;
  const { settlements } = app.orders;
  const parts = { ...app, queries, settlements };
  const desks = new Map([...providers.ready].map(([name, provider]) => [name, new Desk(name, provider, parts)]));
  const errands = [...desks.values()].flatMap((desk) =>
    (['poll', 'close', 'refund'] as const).map((errand) => new Errands(desk, errand)),
  );

  const searches = [...desks.values()].map((desk) => afterRestore(desk, () => app.nodes.membership.restoredAt));
  const following: Job = {
    name: 'payments of orders',
    on: 'one worker',
    everyMs: 500,
    async run() {
      const outcomes = await queries.followOrders(clock.now());
      for (const outcome of outcomes) await announced(settlements, outcome);
      return outcomes.length > 0 || WHEN_WOKEN;
    },
  };
  return {
    desks,
    auditMoney: ({ id, currency, decimals }) => bulk.auditMoney(id, { currency, decimals }),
    fastRoutes: () => [notificationRoute(desks, app.log)],
    routes: {
      open: (api) =>
        paymentRoute(api, { ...app, catalog, admission: app.admission.admission, links: app.orders.links, desks }),
      admin: (api) =>
        operatorPaymentRoutes(api, {
          ...parts,
          catalog,
          bulk,
          ready: [...desks.keys()],
          check: () => checkProviders(providers, app),
        }),
    },
    jobs: desks.size > 0 ? [...errands.map(({ job }) => job), ...searches, following] : [],
    checkSale: (_id, terms, items) => checkPaymentSetup(providers, terms, items),
    alertChecks: [() => bulk.paymentAlerts(clock.now())],
    stop: () => Promise.all(errands.map((each) => each.stop())),
  };
}
