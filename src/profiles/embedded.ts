import { MemoryLimits } from '../admission/limits/memory-limits.ts';
import { MemoryRooms } from '../admission/room/memory-rooms.ts';
import { LedgerDesk } from '../purchase/ledger-desk.ts';
import type { Profile, Surroundings } from './profile.ts';

export async function embeddedProfile({ ledgers, timeline, clock, meters }: Surroundings): Promise<Profile> {
  const { ledger } = ledgers;
  return {
    desk: new LedgerDesk(ledger, clock, meters),
    limitStore: new MemoryLimits(),
    roomStore: new MemoryRooms(ledger, clock, timeline),
    breakers: [],
    backlogSeconds: async () => 0,
    jobs: [],
    onOneNode: (job) => job,
    // Each batch pays for a commit.
    replies: { take: ledgers.takeReplies, every: 400 },
    checkReady: ledger.checkFormat,
    async close() {},
  };
}
