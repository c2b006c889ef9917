// One row records what all nodes must agree on. Every node rewrites it every few seconds, which is its heartbeat.

import { newId } from '../platform/chance.ts';
import { Outage } from '../platform/errors.ts';
import { LOCK_TIMEOUT_SECONDS, SILENT_CLIENT_TIMEOUT_SECONDS } from '../platform/sql/pool-driver.ts';
import { type Db, outwaitLocks, type Store, type Trx } from '../platform/sql/store.ts';
import type { EventReceiver } from '../sales/sql/outbox.ts';
import { pauseAfterRestore, selectProgress } from '../sales/sql/sale-row.ts';
import { selectSettings } from '../settings/queries.ts';

/** Says how buyers' requests fare. A worker takes `none`. */
export type Service = 'serving' | 'shedding' | 'none';

/** Describes how a node is set up, as far as other nodes need to know. */
export interface NodeSetup {
  /** Names the host and the process, for the operator. */
  name: string;
  /** A fingerprint of each setting that nodes must agree on and, after a space, of a second value that is accepted. */
  shared: Record<string, string>;
  /** A fingerprint of the Redis URL. A node without one must be the only node. */
  redis: string | undefined;
  /** Lists where this node is set up to send events. */
  receivers: EventReceiver[];
  postsAlerts: boolean;
  isApiOnly: boolean;
  /** This is the one part that changes while the node runs. */
  service: Service;
}

/** How far the database had come at one heartbeat. Neither number ever falls, unless the database goes back in time. */
export interface Position {
  /** A new one begins each time that the database is found to have gone back. */
  timeline: string;
  /** Counts the heartbeats of all nodes. */
  beat: number;
  /** Rises with every edit and every change of an order. */
  progress: number;
}

export interface Deployment extends Position {
  /** Events are kept for these, also while no node that sends to them is running. */
  receivers: EventReceiver[];
  nodes: Record<string, NodeSetup & { beat: number; seenAt: number }>;
  /** A backup has this, and its first heartbeat takes it for a restore. */
  isCopy?: boolean | undefined;
  restoredAt?: number;
}

export interface Heartbeat {
  nodeId: string;
  setup: NodeSetup;
  /** The latest positions that this node, and its Redis, have heard of. Redis's is missing while Redis is away. */
  known: { node?: Position | undefined; redis?: Position | null | undefined };
  /** Nodes that were watched and did not beat, or `all` if a lock proves that this node is alone. */
  deadNodes: string[] | 'all';
  now: number;
}

export interface Conflict {
  nodeId: string;
  beat: number;
  isAlone: boolean;
  cause: string;
}

const FORGET_NODE_AFTER_MS = 60_000;
/** A node that vanishes in a heartbeat keeps the row locked until the server drops it. Two more waits are a margin. */
const MAX_LOCK_WAITS_AT_START = SILENT_CLIENT_TIMEOUT_SECONDS / LOCK_TIMEOUT_SECONDS + 2;

const deploymentRow = (db: Db) => db.selectFrom('deployment').select('json').where('id', '=', 1);

/** A missing row is never put back here: the insert would break a restore that has just recreated the table. */
function parse(row: { json: string } | undefined): Deployment {
  if (!row) throw new Outage('SQL: the table "deployment" is empty. Is the database being restored?');
  return JSON.parse(row.json);
}

/** Lets `edit` change the record in place, under the row's lock. */
export function editDeployment<Result>(
  { dialect }: Store,
  edit: (deployment: Deployment, trx: Trx) => Promise<Result>,
) {
  return dialect.write(async (trx) => {
    const deployment = parse(await dialect.forUpdate(deploymentRow(trx)).executeTakeFirst());
    const result = await edit(deployment, trx);
    await trx
      .updateTable('deployment')
      .set({ json: JSON.stringify(deployment) })
      .where('id', '=', 1)
      .execute();
    return result;
  });
}

export function readDeployment({ dialect }: Store): Promise<Deployment> {
  return dialect.snapshot(async (trx) => parse(await deploymentRow(trx).executeTakeFirst()));
}

/** A running node soon beats again, but a start ends if its first heartbeat fails. */
export function beat(store: Store, heartbeat: Heartbeat) {
  const maxWaits = heartbeat.known.node ? 1 : MAX_LOCK_WAITS_AT_START;
  return outwaitLocks(store.dialect, maxWaits, () => recordBeat(store, heartbeat));
}

/** Records that a node is alive. A node that is not yet recorded is let in only if it conflicts with no other. */
function recordBeat(store: Store, heartbeat: Heartbeat): Promise<{ deployment: Deployment; conflicts: Conflict[] }> {
  const { nodeId, setup, known, deadNodes, now } = heartbeat;
  return editDeployment(store, async (deployment, trx) => {
    const { nodes } = deployment;
    if (!nodes[nodeId]) {
      for (const id of deadNodes === 'all' ? Object.keys(nodes) : deadNodes) delete nodes[id];
      const conflicts = conflictsOf(heartbeat, deployment);
      if (conflicts.length > 0) return { deployment, conflicts };
    }
    for (const [id, { seenAt }] of Object.entries(nodes)) if (now - seenAt > FORGET_NODE_AFTER_MS) delete nodes[id];

    const readProgress = async () => (await selectProgress(trx)) + (await selectSettings(trx)).edition;
    const progress = await readProgress();
    const earlier = [deployment, known.node, known.redis].filter((position) => !!position);
    const hasGoneBack = earlier.some(
      (position) =>
        position.beat > deployment.beat || (position.timeline === deployment.timeline && position.progress > progress),
    );
    deployment.progress = progress;
    if (hasGoneBack || deployment.isCopy) {
      await pauseAfterRestore(trx, now);
      Object.assign(deployment, { timeline: newId(store.chance), isCopy: undefined, restoredAt: now });
      deployment.progress = await readProgress();
    }
    deployment.beat = Math.max(...earlier.map((position) => position.beat)) + 1;
    deployment.receivers = [...new Set([...deployment.receivers, ...setup.receivers])];
    nodes[nodeId] = { ...setup, beat: deployment.beat, seenAt: now };
    return { deployment, conflicts: [] };
  });
}

/** Two nodes agree if each accepts what the other signs with. */
function agree(ours: string | undefined, theirs: string | undefined): boolean {
  if (!ours || !theirs) return true;
  const accepts = (accepted: string, signer: string) => accepted.split(' ').includes(signer.split(' ')[0] as string);
  return accepts(ours, theirs) && accepts(theirs, ours);
}

function conflictsOf({ setup, known }: Heartbeat, { nodes, timeline }: Deployment): Conflict[] {
  function causeOfConflict(other: Deployment['nodes'][string]): string | undefined {
    if (!setup.redis || !other.redis) {
      return 'uses this database, and a node without Redis must be the only one. Stop it, or give both FLASHGATE_REDIS_URL';
    }
    const differing = Object.keys(setup.shared).filter((name) => !agree(setup.shared[name], other.shared[name]));
    if (differing.length > 0) {
      return `has another ${differing.join(' and ')}. Give every node the same. To change a secret, first add it as _ALSO on every node; for anything else, stop them all`;
    }
    // One Redis can have several addresses, so what counts is whether the other node's heartbeats arrive in ours.
    const isHeard = known.redis?.timeline === timeline && known.redis.beat >= other.beat;
    if (other.redis === setup.redis || known.redis === undefined || isHeard) return undefined;
    return 'uses another Redis. Give every node the same FLASHGATE_REDIS_URL, or stop them all before you change it';
  }
  return Object.entries(nodes).flatMap(([nodeId, other]) => {
    const cause = causeOfConflict(other);
    return cause
      ? [{ nodeId, beat: other.beat, isAlone: !other.redis, cause: `The running node ${other.name} ${cause}.` }]
      : [];
  });
}

export function markAsCopy(store: Store): Promise<void> {
  return editDeployment(store, async (deployment) => {
    deployment.isCopy = true;
  });
}

export function leave(store: Store, nodeId: string): Promise<void> {
  return editDeployment(store, async ({ nodes }) => {
    delete nodes[nodeId];
  });
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    deployment: { id: number; json: string };
  }
}
