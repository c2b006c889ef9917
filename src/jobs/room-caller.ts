import type { Rooms } from '../admission/room/rooms.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { SaleSummary } from '../ledger/read-sales.ts';
import type { Job } from './scheduler.ts';

export function roomCaller(rooms: Rooms, catalog: Catalog, live: () => Promise<SaleSummary[]>): Job {
  return {
    name: 'room caller',
    everyMs: 250,
    async run() {
      for (const { id, entry } of await live()) {
        const listing = entry === 'room' && (await catalog.get(id));
        if (listing) await rooms.callNext(listing.sale);
      }
    },
  };
}
