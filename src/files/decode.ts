import { getEncoding } from 'encoding-sniffer';

/**
 * A decoder for a file that begins with these bytes. A byte-order mark selects UTF-8 or UTF-16, and otherwise
 * `charset` does. It throws on bytes that the charset does not have, because a garbled id would match no buyer.
 */
export function decoderFor(firstBytes: Uint8Array, charset: string) {
  return new TextDecoder(getEncoding(firstBytes, { transportLayerEncodingLabel: charset }), { fatal: true });
}
