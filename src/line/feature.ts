import type { AdmissionFeature } from '../admission/feature.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import type { OrderPlacer } from '../orders/placer.ts';
import { Batcher } from '../platform/batcher.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { SeriesFeature } from '../series/feature.ts';
import type { Beacon } from './beacon.ts';
import { BeaconDraws } from './beacon-draws.ts';
import { DrawPages } from './draw-pages.ts';
import { EntryGroups } from './entry-groups.ts';
import { ExcludedLists } from './excluded-lists.ts';
import type { LineHead } from './head.ts';
import { callerJob, copyingJob } from './jobs.ts';
import { LineCopies } from './line-copies.ts';
import { copyOldRooms } from './old-rooms.ts';
import { entryGroupRoutes } from './operator-routes.ts';
import { buyersInLines } from './personal-data.ts';
import { PublicRoom } from './public-room.ts';
import type { LineQueries } from './queries.ts';
import { Rooms } from './rooms.ts';
import { placeRoutes, roomRoutes } from './routes.ts';

const OPENINGS = { maxBatchSize: Infinity, maxWaiting: 20_000 };

export interface LineFeature extends Feature {
  rooms: Rooms;
  drawPages: DrawPages;
  excluded: ExcludedLists;
  groups: EntryGroups;
  publicRoom: PublicRoom;
}

interface Needs extends Foundation {
  beacon: Beacon;
  placer: OrderPlacer;
  sales: SalesFeature;
  nodes: NodesFeature;
  admission: AdmissionFeature;
  series: SeriesFeature;
}

export async function start(app: Needs, connections: Connections<LineQueries>): Promise<LineFeature> {
  const { main: queries, bulk } = connections;
  const { sales, placer, clock } = app;
  const { catalog, status, admit } = sales;
  const { membership } = app.nodes;
  const { admission, lists } = app.admission;
  await copyOldRooms(app, queries);
  const copies = new LineCopies(bulk, clock);
  // A heartbeat notices a restore, which would otherwise be followed at once by a second draw.
  const openings = new Batcher<string, null, LineHead>(OPENINGS, async (saleId, askers) => {
    await membership.beat();
    return Array(askers.length).fill(await queries.openLine(saleId, clock.now()));
  });
  const openLine = (saleId: string) => openings.add(saleId, null);
  const parts = { queries, copies, membership, lists, placer, dailyLimit: app.series.dailyLimit, clock, openLine };
  const rooms = new Rooms(parts);
  const drawPages = new DrawPages(bulk, copies);
  const excluded = new ExcludedLists(bulk);
  const groups = new EntryGroups(bulk, clock);
  const beaconDraws = new BeaconDraws({ ...app, queries, bulk });
  const routeParts = { catalog, admission, admit, rooms, status, drawPages, excluded };
  return {
    rooms,
    drawPages,
    excluded,
    groups,
    publicRoom: new PublicRoom(parts),
    fastRoutes: () => placeRoutes(routeParts),
    routes: {
      open: (api) => roomRoutes(api, routeParts),
      admin: (api) => entryGroupRoutes(api, { catalog, queries, groups, clock }),
    },
    alertChecks: [() => beaconDraws.alerts()],
    jobs: [callerJob(parts, sales), beaconDraws.job, copyingJob(parts)],
    itemsInUse: bulk.itemsInEntries,
    personalData: buyersInLines(catalog, connections, clock),
    forget() {
      for (const derived of [copies, drawPages, groups]) derived.clear();
    },
  };
}
