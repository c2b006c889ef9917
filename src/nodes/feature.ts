import { alertIf, type Connections, type Feature, type Foundation } from '../feature/feature.ts';
import { EVENT_RECEIVERS } from '../sales/sql/outbox.ts';
import { beatAroundEdits, heartbeatJobs } from './heartbeats.ts';
import { Membership } from './membership.ts';
import type { NodeQueries } from './queries.ts';

const RESTORE_ALERTS_MS = 600_000;
const AFTER_A_RESTORE =
  'The database has been restored, and every sale that is not over has been paused. Before you resume, check revoked keys and staff, the block list, erasures, refunds, payments made since the backup, and draws that were already public.';

export interface NodesFeature extends Feature {
  membership: Membership;
}

export async function start(
  app: Foundation & { mailer?: object; texter?: object },
  { main }: Connections<NodeQueries>,
): Promise<NodesFeature> {
  const membership = new Membership({
    ...app,
    queries: main,
    sendsMail: Boolean(app.mailer),
    sendsTexts: Boolean(app.texter),
  });
  await membership.beat();
  // A node of a cluster cannot know which receivers another node will be started with, except for texts.
  const possible = EVENT_RECEIVERS.filter((receiver) => receiver !== 'text' || app.texter);
  await main.writeOutboxFor(app.peers ? ['gate', ...possible] : (await main.readDeployment()).receivers);
  async function isFreshlyRestored(): Promise<boolean> {
    const [{ restoredAt }, now] = [membership, app.clock.now()];
    return restoredAt !== undefined && (now - restoredAt < RESTORE_ALERTS_MS || main.hasSalesPausedByRestore(now));
  }
  return {
    membership,
    aroundRoutes: { admin: (api) => beatAroundEdits(api, membership) },
    jobs: heartbeatJobs(membership, app.log),
    alertChecks: [
      async () => alertIf(membership.lacksWorkers(), 'outage', 'No worker is running.', 'workers'),
      async () => alertIf(await isFreshlyRestored(), 'restored', AFTER_A_RESTORE),
    ],
    stop: () => membership.leave(),
  };
}
