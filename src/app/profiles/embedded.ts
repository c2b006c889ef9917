import { MemoryLimits } from '../../admission/limits/memory-limits.ts';
import { SqlOrderPlacer } from '../../orders/sql-placer.ts';
import type { Profile, ProfileParts } from './profile.ts';

export async function embeddedProfile({ database, clock, metrics }: ProfileParts): Promise<Profile> {
  return {
    placer: new SqlOrderPlacer(database.main.orders, clock, metrics),
    limitStore: new MemoryLimits(),
    breakers: [],
    backlogSeconds: async () => 0,
    jobs: [],
    onOneNode: (job) => job,
    requestsBetweenReplies: 400,
    checkReady: database.main.format.check,
    async close() {},
  };
}
