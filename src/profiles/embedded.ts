import { MemoryLimits } from '../admission/limits/memory-limits.ts';
import { MemoryRooms } from '../admission/room/memory-rooms.ts';
import { LedgerDesk } from '../purchase/ledger-desk.ts';
import type { Profile, Surroundings } from './profile.ts';

export async function embeddedProfile({ ledgers: { ledger }, clock }: Surroundings): Promise<Profile> {
  return {
    desk: new LedgerDesk(ledger, clock),
    limitStore: new MemoryLimits(),
    roomStore: new MemoryRooms(ledger, clock),
    jobs: [],
    onOneNode: (job) => job,
    checkReady: ledger.checkFormat,
    async close() {},
  };
}
