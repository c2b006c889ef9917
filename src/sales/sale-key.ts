import { hash } from 'node:crypto';

/** The integer that a sale's rows are keyed, locked and sharded by. */
export function saleKeyOf(sale: string): number {
  return hash('sha256', sale, 'buffer').readUIntBE(0, 6);
}
