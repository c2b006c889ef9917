import { SESSION_MS } from '../buyers/tokens.ts';
import { eventJobs } from '../events/jobs.ts';
import { slowedInRush } from '../events/slow-in-rush.ts';
import { callerJob, copyingJob } from '../line/jobs.ts';
import { mailJobs } from '../messages/jobs.ts';
import { ALERTS_EVERY_MS } from '../monitoring/alerts.ts';
import { heartbeatJobs } from '../nodes/heartbeats.ts';
import type { Membership } from '../nodes/membership.ts';
import type { Job } from '../platform/scheduler.ts';
import { retentionJob } from '../privacy/job.ts';
import { reminderJob } from '../reminders/job.ts';
import type { Features, Foundation } from './features.ts';

/** The background jobs of this node's role. */
export function jobsOf(foundation: Foundation, features: Features, membership: Membership): Job[] {
  const { config, database, profile, eventBroker, mailer, publicUrl, clock, log, metrics } = foundation;
  const { catalog, listLiveSales, lists, settlements, line, shedder, alerts, live } = features;
  const { accounts, signOuts, shop, stopLinks, admission, policies, eraser, saleTraffic } = features;
  const { onOneNode } = profile;
  const { main } = database;
  const mail = {
    queries: main.messages,
    catalog,
    accounts,
    shop,
    stopLinks,
    publicUrl,
    perSecond: config.mailPerSecond,
    clock,
  };

  // Any node may check for alerts, because one of them is that every worker is gone.
  const checkAlerts = onOneNode({ name: 'alerts', everyMs: ALERTS_EVERY_MS, run: () => alerts.check() });
  const everyNode = [
    ...heartbeatJobs(membership, log),
    { ...checkAlerts, run: async () => !membership.leavesAlertsToOthers() && checkAlerts.run() },
    { name: 'live report', everyMs: 1000, run: () => live.report() },
  ];
  const api = [
    { name: 'lists', everyMs: 500, run: () => lists.preload(listLiveSales) },
    { name: 'presence', everyMs: 100, run: async () => line.presence.report(shedder.isUnderPressure(clock())) },
    copyingJob(line),
    { name: 'sign-outs', everyMs: 1000, run: () => signOuts.follow(clock()) },
    { name: 'refusal counts', everyMs: 5000, run: () => saleTraffic.save() },
    { name: 'hot keys', everyMs: 2000, run: async () => catalog.pinHottest() },
  ];
  const worker = [
    ...profile.jobs,
    ...database.jobs,
    onOneNode({ name: 'expiry', everyMs: 250, run: () => settlements.expireHolds() }),
    onOneNode(callerJob(line, catalog)),
    ...features.payments.jobs().map(onOneNode),
    onOneNode(reminderJob(main.reminders, listLiveSales, clock)),
    onOneNode({ name: 'old sign-ins', everyMs: 600_000, run: () => main.buyers.pruneSignIns(clock(), SESSION_MS) }),
    onOneNode(retentionJob(eraser, policies, () => admission.isEssentialOnly(), clock)),
    ...(mailer ? mailJobs({ ...mail, mailer }).map(onOneNode) : []),
    ...eventJobs(config, main.events, eventBroker, clock).map((job) => onOneNode(slowedInRush(job, metrics, clock))),
  ];
  return [...everyNode, ...(config.role === 'worker' ? [] : api), ...(config.role === 'api' ? [] : worker)];
}
