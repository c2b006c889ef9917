import { hash32 } from '../../platform/bloom.ts';

/**
 * Sales are spread over lanes, each of which is one hash tag and one stream. Their number is part of the layout in
 * Redis.
 */
export const LANES = [0, 1, 2, 3, 4, 5, 6, 7];

export const laneOf = (saleId: string) => (hash32(saleId) >>> 8) % LANES.length;

export const streamKey = (lane: number) => `flashgate:{lane${lane}}:stream`;

export const saleKey = (saleId: string, part: string) => `flashgate:{lane${laneOf(saleId)}}:${part}:${saleId}`;

/** Gives the keys in the order that gate.lua expects. */
export function gateKeys(saleId: string): [counts: string, orders: string, keyHashes: string, stream: string] {
  return [saleKey(saleId, 'counts'), saleKey(saleId, 'orders'), saleKey(saleId, 'keys'), streamKey(laneOf(saleId))];
}
