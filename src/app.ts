import { Accounts } from './admission/accounts.ts';
import { addressReader } from './admission/address.ts';
import { Admission } from './admission/admission.ts';
import { Lists } from './admission/lists.ts';
import { Policies } from './admission/policy.ts';
import { DrawKeys } from './admission/room/draw-keys.ts';
import { Rooms } from './admission/room/rooms.ts';
import { Broker } from './brokers/broker.ts';
import { Catalog } from './catalog/catalog.ts';
import { liveSales } from './catalog/live-sales.ts';
import { StatusBoard } from './catalog/status.ts';
import { startServer } from './http/server.ts';
import { ALERTS_EVERY_MS, Alerts } from './jobs/alerts.ts';
import { eventJobs } from './jobs/events.ts';
import { givingWay } from './jobs/give-way.ts';
import { roomCaller } from './jobs/room-caller.ts';
import { startJobs } from './jobs/scheduler.ts';
import { openLedgers } from './ledger/open.ts';
import { EVENT_RECEIVERS } from './ledger/tables.ts';
import { auditing } from './operate/audit.ts';
import { Findings } from './operate/findings.ts';
import { addGauges } from './operate/gauges.ts';
import { LiveBoard } from './operate/live.ts';
import { Membership } from './operate/membership.ts';
import { SaleEditor } from './operate/sales.ts';
import { clusterProfile } from './profiles/cluster.ts';
import { embeddedProfile } from './profiles/embedded.ts';
import { buying } from './purchase/buying.ts';
import { Settling } from './purchase/settling.ts';
import { SoldOutMemory } from './purchase/sold-out.ts';
import { type Config, type Environment, listenUrl } from './runtime/config.ts';
import { SetupError } from './runtime/errors.ts';
import { createLog } from './runtime/log.ts';
import { Meters } from './runtime/meters.ts';
import { Pressure } from './runtime/pressure.ts';
import { ensureSecrets, type Secrets } from './runtime/secrets.ts';
import { Timeline } from './runtime/timeline.ts';

export interface App {
  url: string;
  secrets: Secrets;
  close(): Promise<void>;
}

export async function startApp(config: Config, env: Environment): Promise<App> {
  const [clock, log, meters] = [Date.now, createLog(config.logLevel), new Meters()];
  const ledgers = openLedgers(config);
  const { ledger, bulk } = ledgers;
  const secrets = ensureSecrets(config, env);
  await (config.migrateOnStart ? ledgers.migrate() : ledger.checkFormat());

  const eventBroker =
    config.eventsUrl && config.role !== 'api' ? await Broker.at(config.eventsUrl, 'events') : undefined;
  const timeline = new Timeline();
  const surroundings = { config, ledgers, timeline, clock, log, meters };
  const profile = await (config.redisUrl
    ? clusterProfile(config.redisUrl, surroundings)
    : embeddedProfile(surroundings));
  const { desk, limitStore, peers } = profile;
  const membership = new Membership({ config, secrets, ledger, peers, timeline, clock });
  await membership.beat();
  // A node of a cluster cannot know which receivers another node will be started with.
  await ledger.writeOutboxFor(peers ? ['gate', ...EVENT_RECEIVERS] : (await ledger.readDeployment()).receivers);
  const catalog = new Catalog(ledger, profile.sharedCache);
  const live = liveSales(ledger, clock);
  const pressure = new Pressure(config.maxRoundMs, profile.replies);
  const policies = new Policies(ledger, profile.sharedCache);
  const lists = new Lists(ledger, policies);
  timeline.onChange(() => {
    log.warn('The database has gone back in time. Everything that was derived from it is being rebuilt.');
    for (const derived of [catalog, policies, lists]) derived.clear();
  });
  const admission = new Admission({ secrets, jwks: config.jwks, policies, lists, pressure, limitStore, peers, log });
  const rooms = new Rooms(profile.roomStore, desk, new DrawKeys(ledger, profile.sharedCache, secrets.secret), clock);
  const soldOut = new SoldOutMemory(desk, clock);
  const settling = new Settling(ledger, desk, soldOut, clock, meters);
  const audit = auditing(bulk, profile.gate, clock);

  const breakers = [
    ...profile.breakers,
    ...(eventBroker?.breakers ?? []),
    ...ledgers.pools.map(({ breaker }) => breaker),
  ];
  const findings = new Findings(breakers, clock);
  const watched = {
    eventBacklogs: () => bulk.readEventBacklogs(clock()),
    catalog,
    breakers,
    pressure,
    meters,
    clock,
    liveSales: live,
    backlogSeconds: profile.backlogSeconds,
  };
  const isEssentialOnly = () => admission.isEssentialOnly(clock());
  const alerts: Alerts = new Alerts({
    ...watched,
    alertsOfNodes: () => board.findingsOfAll(),
    ledger: bulk,
    audit,
    log,
    isEssentialOnly,
    receiver: config.alertWebhook,
  });
  const board = new LiveBoard({
    ...watched,
    role: config.role,
    peers,
    alerts: alerts.active,
    findings: () => findings.list(),
  });
  addGauges({ ...watched, desk, pools: ledgers.pools, alerts: alerts.active });
  const server = await startServer({
    config,
    secrets,
    log,
    clock,
    pressure,
    ledgers,
    catalog,
    addressOf: addressReader(config.trustedProxies, (peer) => findings.noteUntrustedProxy(peer)),
    policies,
    lists,
    admission,
    accounts: new Accounts(ledger),
    rooms,
    soldOut,
    desk,
    settling,
    status: new StatusBoard({ clock, stock: (sale) => desk.stock(sale), room: (sale) => rooms.status(sale) }),
    buy: buying(admission, desk, soldOut),
    editor: new SaleEditor(ledger, catalog, desk, clock),
    audit,
    meters,
    live: board,
    membership,
    checkReady: profile.checkReady,
  });
  const workerJobs = [
    ...profile.jobs,
    ...(ledgers.checkpoint ? [{ name: 'checkpoint', everyMs: 250, run: ledgers.checkpoint }] : []),
    profile.onOneNode({ name: 'expiry', everyMs: 250, run: () => settling.expireHolds() }),
    profile.onOneNode(roomCaller(rooms, catalog, live)),
    ...eventJobs(config, ledger, eventBroker, clock).map((job) => profile.onOneNode(givingWay(job, meters, clock))),
  ];
  const apiJobs = [
    { name: 'lists', everyMs: 500, run: () => lists.preload(live) },
    { name: 'hot keys', everyMs: 2000, run: async () => catalog.pinHottest() },
  ];
  const checkAlerts = profile.onOneNode({ name: 'alerts', everyMs: ALERTS_EVERY_MS, run: () => alerts.check() });
  const stopIfReplaced = (error: unknown) => {
    if (!(error instanceof SetupError)) throw error;
    log.error(`This node stops, because another started while it was cut off from SQL. ${error.message}`);
    process.exit(1);
  };
  // On any node, because the backlog grows when every worker is gone.
  const watchingJobs = [
    { ...checkAlerts, run: async () => !membership.leavesAlertsToOthers() && checkAlerts.run() },
    ...(membership.beatEveryMs
      ? [{ name: 'heartbeat', everyMs: membership.beatEveryMs, run: () => membership.beat().catch(stopIfReplaced) }]
      : []),
    { name: 'live report', everyMs: 1000, run: () => board.report() },
  ];
  const stopJobs = startJobs(
    [...watchingJobs, ...(config.role === 'api' ? [] : workerJobs), ...(config.role === 'worker' ? [] : apiJobs)],
    log,
  );
  const url = listenUrl(config.host, server.port);
  log.info({ url, role: config.role }, 'Flashgate is listening.');
  return {
    url,
    secrets,
    async close() {
      await server.close();
      await stopJobs();
      await membership.leave();
      pressure.close();
      await Promise.all([profile.close(), eventBroker?.close()]);
      await ledgers.close();
    },
  };
}
