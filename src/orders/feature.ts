import type { AdmissionFeature } from '../admission/feature.ts';
import type { AuditView } from '../contract/views.ts';
import { alertIf, type Connections, type Feature, type Foundation } from '../feature/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { Sale } from '../sales/sale.ts';
import { type Audit, createAudit } from './audit.ts';
import { type Buy, type BuyParts, createBuy } from './buy.ts';
import { driftCheck } from './drift.ts';
import type { Gate } from './gate/gate.ts';
import { OrderLinks } from './links.ts';
import { buyersInOrders } from './personal-data.ts';
import type { OrderPlacer } from './placer.ts';
import type { OrderQueries } from './queries.ts';
import { buyerOrderRoutes } from './routes/buyer.ts';
import { deadLetterRoutes } from './routes/dead-letters.ts';
import { correctionRoute, detailsRoutes, shopDetailsRoute } from './routes/details.ts';
import { exportRoutes } from './routes/export.ts';
import { operatorOrderRoutes } from './routes/operator.ts';
import { type PurchaseRouteParts, purchaseRoutes } from './routes/purchase.ts';
import { refundRoute } from './routes/refunds.ts';
import { searchRoutes } from './routes/search.ts';
import { shopRoutes } from './routes/shop.ts';
import { shopListRoutes } from './routes/shop-lists.ts';
import { Settlements } from './settlements.ts';
import { SoldOutMemory } from './sold-out-memory.ts';

const MAX_BACKLOG_SECONDS = 10;

export interface OrdersFeature extends Feature {
  buy: Buy;
  links: OrderLinks;
  settlements: Settlements;
  audit: Audit;
}

interface Needs extends Foundation {
  placer: OrderPlacer;
  gate?: Gate;
  backlogSeconds(): Promise<number>;
  sales: SalesFeature;
  admission: AdmissionFeature;
  line: { rooms: Pick<OrderPlacer, 'place'> };
  series: { dailyLimit: { claim: BuyParts['claimDay'] } };
  payments: { auditMoney(sale: Sale): Promise<Pick<AuditView, 'money' | 'problems'>> };
  monitoring: { countUnmet: PurchaseRouteParts['onSoldOut'] };
}

export function start(app: Needs, connections: Connections<OrderQueries>): OrdersFeature {
  const { main, bulk, nextReplica } = connections;
  const { placer, sales, clock } = app;
  const { catalog, crowds } = sales;
  const { admission } = app.admission;
  const soldOut = new SoldOutMemory(placer, clock);
  const settlements = new Settlements(main, placer, soldOut, clock, app.metrics);
  const audit = createAudit(bulk, app.gate, (sale) => app.payments.auditMoney(sale), clock);
  const buy = createBuy({
    admission,
    placer,
    soldOut,
    placeInTurn: (sale, purchase) => app.line.rooms.place(sale, purchase),
    claimDay: (sale, purchase) => app.series.dailyLimit.claim(sale, purchase),
  });
  const links = new OrderLinks(app.keyrings.secret, clock);
  const parts = { catalog, admission, placer, settlements, links, clock };
  return {
    buy,
    links,
    settlements,
    audit,
    fastRoutes: () => purchaseRoutes({ ...parts, soldOut, buy, onSoldOut: app.monitoring.countUnmet }),
    routes: {
      open(api) {
        buyerOrderRoutes(api, { ...parts, crowds });
        detailsRoutes(api, { ...parts, queries: main });
      },
      shop(api) {
        shopDetailsRoute(api, catalog, main);
        shopListRoutes(api, catalog, bulk);
        shopRoutes(api, parts);
      },
      admin(api) {
        operatorOrderRoutes(api, { catalog, bulkQueries: bulk, audit });
        searchRoutes(api, catalog, bulk);
        correctionRoute(api, { ...parts, queries: main });
        refundRoute(api, parts);
        exportRoutes(api, { ...parts, nextReplica });
        deadLetterRoutes(api, main);
      },
    },
    jobs: [{ name: 'expiry', on: 'one worker', everyMs: 250, run: () => settlements.expireHolds() }],
    alertChecks: [
      async () =>
        alertIf(
          (await app.backlogSeconds()) > MAX_BACKLOG_SECONDS,
          'backlog',
          `Purchases have been queued for over ${MAX_BACKLOG_SECONDS} seconds.`,
        ),
      driftCheck(sales, audit, () => admission.isEssentialOnly(), clock),
      async () =>
        alertIf((await bulk.listDeadLetters()).length > 0, 'dead_letters', 'Some purchases could not be recorded.'),
    ],
    itemsInUse: bulk.itemsInOrders,
    personalData: buyersInOrders(app, connections),
  };
}
