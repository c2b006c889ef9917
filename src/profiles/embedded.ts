import { LedgerDesk } from '../purchase/ledger-desk.ts';
import type { Profile, Surroundings } from './profile.ts';

export async function embeddedProfile({ ledgers: { ledger }, clock }: Surroundings): Promise<Profile> {
  return {
    desk: new LedgerDesk(ledger, clock),
    jobs: [],
    onOneNode: (job) => job,
    checkReady: ledger.checkFormat,
    async close() {},
  };
}
