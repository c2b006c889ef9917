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
const BOTS_PER_ADDRESS = 10;
const BOTS_TRIES_PER_SECOND = 500;
const SHORTEST_BOT_PAUSE_MS = 60;
/** Each buyer who is not a bot draws one of these. */
const HABITS: Kind[] = ['double-clicker', 'double-clicker', 'quitter', 'non-payer', ...Array(6).fill('person')];

/** Three in four of a room's people are there before the opening. */
export const headStartMs = ({ entry, rushSeconds }: Pick<Plan, 'entry' | 'rushSeconds'>) =>
  entry === 'room' ? rushSeconds * 750 : 0;

/** A buyer who waits takes up to 7 KB, and the collector needs room beside that. */
export const heapMbFor = ({ buyers }: Plan) => 256 + Math.ceil(buyers * 0.011);

export const botsOf = ({ buyers, botPercent }: Plan) => Math.round((buyers * botPercent) / 100);

/** However many bots there are, they send only so much in all. More would measure the generator. */
export const botPauseMs = (plan: Plan) =>
  Math.max(SHORTEST_BOT_PAUSE_MS, (botsOf(plan) * 1000) / BOTS_TRIES_PER_SECOND);

const SIZES = ['XXS', 'XS', 'S', 'M', 'L', 'XL', 'XXL', '3XL'];
export const MAX_QUANTITY = 2;

/** The stock is shared out evenly between the sizes. */
export function sizesOf({ stock }: Plan): { sku: string; stock: number }[] {
  const sizes = SIZES.slice(0, stock);
  return sizes.map((sku, index) => ({ sku, stock: Math.floor((stock + index) / sizes.length) }));
}

/** A part is what one simulated buyer does. */
export interface Part {
  /** A quarter of the buyers want two. */
  wants: { sku: string; quantity: number };
  kind: Kind;
  address: string;
  /** This is counted from the opening. */
  arrivesAfterMs: number;
}

export const addressOf = (network: number, host: number) =>
  `${network}.${(host >> 16) & 255}.${(host >> 8) & 255}.${host & 255}`;

/** Gives the parts in the order of their arrival. The same seed gives the same parts. Bots come first. */
export function* partsOf(plan: Plan): Generator<Part> {
  const { buyers, rushSeconds, seed } = plan;
  const [bots, sizes, firstMs] = [botsOf(plan), sizesOf(plan), -headStartMs(plan)];
  for (let index = 0; index < buyers; index++) {
    const dice = hash('sha256', `${seed} ${index}`, 'buffer');
    const wants = {
      sku: sizes[dice.readUInt8(6) % sizes.length]?.sku ?? '',
      quantity: dice.readUInt8(7) < 64 ? MAX_QUANTITY : 1,
    };
    const share = (index < bots ? index : index - bots) + dice.readUInt32BE(2) / 2 ** 32;
    if (index < bots) {
      const address = addressOf(100, 2 ** 22 + Math.floor(index / BOTS_PER_ADDRESS));
      yield { kind: 'bot', wants, address, arrivesAfterMs: firstMs - botPauseMs(plan) * (1 - share / bots) };
    } else {
      const kind = HABITS[dice.readUInt16BE(0) % HABITS.length] as Kind;
      yield {
        kind,
        wants,
        address: addressOf(10, index),
        arrivesAfterMs: firstMs + (share / (buyers - bots)) * rushSeconds * 1000,
      };
    }
  }
}
