import { hash } from 'node:crypto';

export interface Plan {
  buyers: number;
  stock: number;
  entry: 'direct' | 'pass' | 'room';
  /** People arrive over this time. */
  rushSeconds: number;
  /** The sale closes after this, if it has not sold out. */
  maxSeconds: number;
  botPercent: number;
  seed: number;
}

export type Kind = 'person' | 'double-clicker' | 'quitter' | 'non-payer' | 'bot';

export const HOLD_SECONDS = 5;
export const TURN_SECONDS = 8;
const BOTS_PER_ADDRESS = 10;
/** Each buyer who is not a bot draws one of these. */
const HABITS: Kind[] = ['double-clicker', 'double-clicker', 'quitter', 'non-payer', ...Array(6).fill('person')];

/** Nine in ten of a room's people are there before the opening. */
export const headStartMs = ({ entry, rushSeconds }: Plan) => (entry === 'room' ? rushSeconds * 900 : 0);

const SIZES = ['S', 'M', 'L', 'XL'];
export const MAX_QUANTITY = 2;

/** The stock is shared out evenly between the sizes. */
export function sizesOf({ stock }: Plan): { sku: string; stock: number }[] {
  const sizes = SIZES.slice(0, stock);
  return sizes.map((sku, index) => ({ sku, stock: Math.floor((stock + index) / sizes.length) }));
}

export interface Role {
  /** A quarter of the buyers want two. */
  wants: { sku: string; quantity: number };
  kind: Kind;
  address: string;
  /** This is counted from the opening. */
  arrivesAfterMs: number;
}

/** The same seed gives the same roles. Bots arrive first. */
export function roleOf(plan: Plan, index: number): Role {
  const { buyers, botPercent, rushSeconds, seed } = plan;
  const dice = hash('sha256', `${seed} ${index}`, 'buffer');
  const rushMs = rushSeconds * 1000;
  const firstMs = -headStartMs(plan);
  const sizes = sizesOf(plan);
  const wants = {
    sku: sizes[dice.readUInt8(6) % sizes.length]?.sku ?? '',
    quantity: dice.readUInt8(7) < 64 ? MAX_QUANTITY : 1,
  };
  if (index < Math.round((buyers * botPercent) / 100)) {
    return { kind: 'bot', wants, address: `bots-${Math.floor(index / BOTS_PER_ADDRESS)}`, arrivesAfterMs: firstMs };
  }
  return {
    kind: HABITS[dice.readUInt16BE(0) % HABITS.length] as Kind,
    wants,
    address: `home-${index}`,
    arrivesAfterMs: firstMs + (dice.readUInt32BE(2) / 2 ** 32) * rushMs,
  };
}
