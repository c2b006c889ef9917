import { hash } from 'node:crypto';

/** A sale's rows are keyed, locked and sharded by this integer. */
export function saleKeyOf(sale: string): number {
  return hash('sha256', sale, 'buffer').readUIntBE(0, 6);
}
