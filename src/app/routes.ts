import { admissionRoutes, passRoute } from '../admission/routes/buyer.ts';
import { codeRoutes } from '../admission/routes/codes.ts';
import { listRoutes } from '../admission/routes/lists.ts';
import { ruleRoutes } from '../admission/routes/rules.ts';
import { limitStaffGuesses } from '../admission/staff-guessing.ts';
import { accountRoutes } from '../buyers/routes.ts';
import { simulatedBuyerRoutes } from '../buyers/simulated.ts';
import { deliveryRoutes } from '../events/routes.ts';
import { entryGroupRoutes } from '../line/operator-routes.ts';
import { placeRoutes, roomRoutes } from '../line/routes.ts';
import { messageRoutes } from '../messages/routes.ts';
import { reportRoutes } from '../monitoring/report/routes.ts';
import { monitoringRoutes } from '../monitoring/routes.ts';
import { beatAroundEdits } from '../nodes/heartbeats.ts';
import type { Membership } from '../nodes/membership.ts';
import { buyerOrderRoutes } from '../orders/routes/buyer.ts';
import { deadLetterRoutes } from '../orders/routes/dead-letters.ts';
import { detailsRoutes, shopDetailsRoute } from '../orders/routes/details.ts';
import { exportRoutes } from '../orders/routes/export.ts';
import { operatorOrderRoutes } from '../orders/routes/operator.ts';
import { purchaseRoutes } from '../orders/routes/purchase.ts';
import { shopRoutes } from '../orders/routes/shop.ts';
import { shopListRoutes } from '../orders/routes/shop-lists.ts';
import { notificationRoute, operatorPaymentRoutes, paymentRoute } from '../payments/routes.ts';
import type { Api } from '../platform/http/api.ts';
import type { FastRoute } from '../platform/http/fast-route.ts';
import { privacyRoutes } from '../privacy/routes.ts';
import { reminderRoutes, stopReminderRoutes } from '../reminders/routes.ts';
import { itemImportRoutes } from '../sales/routes/import-items.ts';
import { saleRoutes } from '../sales/routes/operator.ts';
import { type PublicReadParts, publicReads } from '../sales/routes/public.ts';
import { logActions } from '../staff/action-log.ts';
import { behindRoles } from '../staff/behind-roles.ts';
import { consoleRoutes } from '../staff/console.ts';
import { actionLogRoutes } from '../staff/routes/actions.ts';
import { keyRoutes } from '../staff/routes/keys.ts';
import { memberRoutes } from '../staff/routes/members.ts';
import { signInRoutes } from '../staff/routes/sign-in.ts';
import { lookRoutes, previewRoute } from '../storefront/operator-routes.ts';
import { storefrontRoutes } from '../storefront/public-routes.ts';
import type { Features, Foundation } from './features.ts';

/** The routes that every buyer calls, which are answered in front of Fastify, and the pages. */
export function fastRoutesOf({ database, providers, clock, log }: Foundation, features: Features): FastRoute[] {
  const { catalog, status, admission, passes, rooms, soldOut, buy, shop, listJson, previews, stopLinks } = features;
  const publicParts: PublicReadParts = {
    catalog,
    status,
    admit: (response, sale) => admission.admitAnyone(response, sale),
  };
  return [
    ...purchaseRoutes({ catalog, soldOut, admission, buy, onSoldOut: features.saleTraffic.countUnmet, clock }),
    ...publicReads(publicParts),
    ...placeRoutes({ catalog, admission, rooms }),
    passRoute({ catalog, status, admission, passes, turnEndOf: (sale, buyer) => rooms.turnOf(sale, buyer), clock }),
    ...storefrontRoutes({ ...publicParts, shop, listJson }),
    ...stopReminderRoutes(database.main.reminders, stopLinks, shop.get),
    previewRoute({ catalog, previews, clock }, shop),
    notificationRoute(features.payments, providers, log),
    ...consoleRoutes(),
  ];
}

/** Adds every other route of an API node, grouped by who may call it. */
export function addApiRoutes(api: Api, foundation: Foundation, features: Features, membership: Membership): void {
  const {
    database,
    secrets: { adminKey, shopKey },
    profile: { placer, limitStore },
    clock,
  } = foundation;
  const { main, bulk } = database;
  const { catalog, editor, admission, policies, lists, tokens, accounts } = features;
  const { settlements, payments, audit, rooms, publicRoom, live, addressOf, crowds, previews } = features;
  const { callers, saleTraffic, eraser } = features;
  const staff = { queries: main.staff, callers, clock };
  const actionLog = { queries: main.staff, addressOf, clock };

  admissionRoutes(api, { catalog, admission, clock });
  accountRoutes(api, {
    catalog,
    admission,
    accounts,
    tokens,
    hasMail: membership.hasMail,
    sendCode: (sale, address, languages = '') => main.messages.queueSignInCode(sale, address, languages, clock()),
    clock,
  });
  buyerOrderRoutes(api, { catalog, admission, placer, settlements, crowds, clock });
  detailsRoutes(api, { catalog, admission, placer, queries: main.orders, clock });
  paymentRoute(api, { catalog, admission, placer, payments });
  reminderRoutes(api, { catalog, admission, queries: main.reminders, clock });
  roomRoutes(api, { catalog, admission, rooms, publicRoom });

  signInRoutes(api, { ...staff, adminKey, countGuess: limitStaffGuesses(limitStore, addressOf, clock) });

  behindRoles(api, { tag: 'shop', callers, keys: { shopKey, adminKey }, role: 'shop' }, (shop) => {
    logActions(shop, actionLog);
    shopDetailsRoute(shop, catalog, main.orders);
    shopListRoutes(shop, catalog, bulk.orders);
    shopRoutes(shop, { catalog, placer, settlements });
  });

  behindRoles(api, { tag: 'admin', callers, keys: { adminKey } }, (admin) => {
    logActions(admin, actionLog);
    beatAroundEdits(admin, membership);
    actionLogRoutes(admin, bulk.staff);
    memberRoutes(admin, staff);
    keyRoutes(admin, staff);
    saleRoutes(admin, { catalog, editor, bulkQueries: bulk.sales, clock });
    itemImportRoutes(admin, { catalog, editor, queries: main.sales });
    lookRoutes(admin, { catalog, policies, queries: main.storefront, previews, clock });
    ruleRoutes(admin, policies);
    listRoutes(admin, { lists, policies, catalog, queries: main.admission });
    codeRoutes(admin, { catalog, policies, queries: main.admission });
    simulatedBuyerRoutes(admin, tokens, clock);
    operatorOrderRoutes(admin, { catalog, bulkQueries: bulk.orders, audit });
    exportRoutes(admin, { catalog, admission, nextReplica: () => database.nextReplica().orders });
    entryGroupRoutes(admin, { catalog, queries: main.line, bulkQueries: bulk.line, clock });
    messageRoutes(admin, main.messages, bulk.messages, clock);
    operatorPaymentRoutes(admin, catalog, payments, bulk.payments);
    deadLetterRoutes(admin, main.orders);
    deliveryRoutes(admin, { queries: main.events, bulkQueries: bulk.events, clock });
    privacyRoutes(admin, { catalog, eraser, policies, queries: main.privacy, bulkQueries: bulk.privacy });
    reportRoutes(admin, { catalog, audit, saleTraffic, queries: bulk.monitoring, clock });
    monitoringRoutes(admin, { live, catalog, placer, publicRoom, clock });
  });
}
