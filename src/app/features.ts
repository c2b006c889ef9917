import { Admission } from '../admission/admission.ts';
import { Lists } from '../admission/lists/lists.ts';
import { Passes } from '../admission/passes.ts';
import { Policies } from '../admission/policy.ts';
import { Accounts } from '../buyers/accounts.ts';
import { SignOuts } from '../buyers/sign-outs.ts';
import { BuyerTokens } from '../buyers/tokens.ts';
import { LineCopies } from '../line/line-copies.ts';
import { Presence } from '../line/presence.ts';
import { PublicRoom } from '../line/public-room.ts';
import { Rooms } from '../line/rooms.ts';
import { checkMailSetup } from '../messages/check-setup.ts';
import type { Mailer } from '../messages/mailer.ts';
import { Alerts } from '../monitoring/alerts.ts';
import { Findings } from '../monitoring/findings.ts';
import { addGauges } from '../monitoring/gauges.ts';
import { LiveTraffic } from '../monitoring/live-traffic.ts';
import { SaleTraffic } from '../monitoring/sale-traffic.ts';
import type { Membership } from '../nodes/membership.ts';
import { createAudit } from '../orders/audit.ts';
import { createBuy } from '../orders/buy.ts';
import { Settlements } from '../orders/settlements.ts';
import { SoldOutMemory } from '../orders/sold-out-memory.ts';
import { Payments } from '../payments/payments.ts';
import type { Providers } from '../payments/providers.ts';
import { checkPaymentSetup } from '../payments/providers.ts';
import type { Broker } from '../platform/brokers/broker.ts';
import { Hs256 } from '../platform/hs256.ts';
import { addressReader } from '../platform/http/client-address.ts';
import { LoadShedder } from '../platform/http/load-shedder.ts';
import type { Keyrings, Secrets } from '../platform/secrets.ts';
import { deriveKeys } from '../platform/secrets.ts';
import { Eraser } from '../privacy/eraser.ts';
import { Catalog } from '../sales/catalog.ts';
import { Crowds } from '../sales/crowds.ts';
import { SaleEditor } from '../sales/editor.ts';
import { liveSales } from '../sales/live-sales.ts';
import type { Sale } from '../sales/sale.ts';
import { StatusCache } from '../sales/status.ts';
import { Callers } from '../staff/callers.ts';
import { shopReader } from '../storefront/look.ts';
import { saleList } from '../storefront/sale-list.ts';
import type { Profile, ProfileParts } from './profiles/profile.ts';

export type Features = ReturnType<typeof buildFeatures>;

export interface Foundation extends ProfileParts {
  secrets: Secrets;
  keyrings: Keyrings;
  profile: Profile;
  eventBroker: Broker | undefined;
  mailer: Mailer | undefined;
  providers: Providers;
  /** Gives the address that buyers use. Without a setting, it is known only once the server listens. */
  publicUrl(): string;
}

/** Builds each feature's objects from those of the features below it. Nothing here depends on the profile. */
export function buildFeatures(
  { config, keyrings, database, timeline, profile, eventBroker, providers, publicUrl, clock, log, metrics }: Foundation,
  { hasMail }: Membership,
) {
  const { main, bulk } = database;
  const { placer, limitStore, sharedCache, peers, backlogSeconds } = profile;
  const shedder = new LoadShedder(config.maxLagMs);
  const breakers = [
    ...profile.breakers,
    ...(eventBroker?.breakers ?? []),
    ...database.pools.map(({ breaker }) => breaker),
  ];
  const findings = new Findings(breakers, clock);
  const addressOf = addressReader(config.trustedProxies, (peer) => findings.noteUntrustedProxy(peer));

  // Sales
  const catalog = new Catalog(main.sales, sharedCache);
  const listLiveSales = liveSales(main.sales, catalog, clock);
  const crowds = new Crowds();
  const editor = new SaleEditor({
    queries: main.sales,
    catalog,
    preheat: (sale) => placer.preheat(sale),
    setupChecks: [
      (terms) => checkMailSetup(terms, hasMail()),
      (terms, items) => checkPaymentSetup(providers, terms, items),
    ],
    clock,
  });

  // Admission and buyers
  const policies = new Policies(main.admission, sharedCache);
  const lists = new Lists(main.admission, policies);
  const passes = new Passes(keyrings.secret);
  const signOuts = new SignOuts(main.buyers);
  const tokens = new BuyerTokens(keyrings, passes, signOuts, config.jwks, log);
  const accounts = new Accounts(main.buyers, signOuts, keyrings.secret);
  const admission = new Admission({
    secret: keyrings.secret,
    identify: tokens.guard,
    policies,
    lists,
    queries: main.admission,
    shedder,
    limitStore,
    peers,
    addressOf,
    hasMail,
    clock,
  });

  // Orders and payments
  const soldOut = new SoldOutMemory(placer, clock);
  const settlements = new Settlements(main.orders, placer, soldOut, clock, metrics);
  const payments = new Payments({ providers, queries: main.payments, settlements, publicUrl, clock });
  const auditMoney = ({ id, currency, decimals }: Sale) => bulk.payments.auditMoney(id, { currency, decimals });
  const audit = createAudit(bulk.orders, profile.gate, auditMoney, clock);

  // The line, and the status that shows it
  const line = {
    queries: main.line,
    copies: new LineCopies(bulk.line),
    presence: new Presence(peers, clock),
    lists,
    placer,
    clock,
  };
  const rooms = new Rooms(line);
  const publicRoom = new PublicRoom(line);
  const buy = createBuy({ admission, placer, soldOut, placeInTurn: (sale, purchase) => rooms.place(sale, purchase) });
  const status = new StatusCache({
    clock,
    crowds,
    stock: (sale) => placer.stock(sale),
    room: (sale) => publicRoom.status(sale),
  });

  // The storefront
  const listJson = saleList({ catalog, liveSales: listLiveSales, stock: (sale) => placer.stock(sale), clock });
  const shop = shopReader(policies, hasMail);
  const stopLinks = new Hs256(...deriveKeys(keyrings.secret, 'stop reminders'));
  const previews = new Hs256(...deriveKeys(keyrings.secret, 'previews'));

  // Staff and privacy
  const callers = new Callers(main.staff, clock);
  const eraser = new Eraser({
    queries: main.privacy,
    bulkQueries: bulk.privacy,
    catalog,
    placer,
    signOuts,
    liveSales: listLiveSales,
    clock,
  });

  // Monitoring
  const saleTraffic = new SaleTraffic(metrics, catalog, main.monitoring);
  const eventBacklogs = () => bulk.monitoring.readEventBacklogs(clock());
  const alerts: Alerts = new Alerts({
    queries: bulk.monitoring,
    catalog,
    audit,
    liveSales: listLiveSales,
    backlogSeconds,
    alertsOfNodes: () => live.findingsOfAll(),
    isEssentialOnly: () => admission.isEssentialOnly(),
    receiver: config.alertWebhook,
    clock,
    log,
  });
  const figures = { metrics, catalog, shedder, backlogSeconds, eventBacklogs, alerts: alerts.active, clock };
  const live = new LiveTraffic({
    ...figures,
    trafficOfSales: saleTraffic.counts,
    role: config.role,
    peers,
    findings: () => findings.list(),
  });
  addGauges({ ...figures, placer, breakers, pools: database.pools, liveSales: listLiveSales });

  timeline.onChange(() => {
    log.warn('The database has gone back in time. Everything that was derived from it is being rebuilt.');
    for (const derived of [catalog, policies, lists, line.copies]) derived.clear();
  });
  return {
    shedder,
    addressOf,
    catalog,
    listLiveSales,
    editor,
    policies,
    lists,
    passes,
    tokens,
    accounts,
    admission,
    soldOut,
    buy,
    settlements,
    payments,
    audit,
    line,
    rooms,
    publicRoom,
    status,
    crowds,
    listJson,
    previews,
    shop,
    stopLinks,
    signOuts,
    callers,
    eraser,
    saleTraffic,
    alerts,
    live,
  };
}
