import type { Job } from '../platform/scheduler.ts';
import type { Catalog } from '../sales/catalog.ts';
import type { SaleSummary } from '../sales/sql/read-sales.ts';
import type { Rooms } from './rooms.ts';

export function roomCaller(rooms: Rooms, catalog: Catalog, live: () => Promise<SaleSummary[]>): Job {
  return {
    name: 'room caller',
    everyMs: 250,
    async run() {
      for (const { id, entry } of await live()) {
        const cached = entry === 'room' && (await catalog.get(id));
        if (cached) await rooms.callNext(cached.sale);
      }
    },
  };
}
